import type { Actor } from '../domain/actor';
import { ToolConfigError } from '../domain/errors';
import type { PageQuery } from '../store/store';

const DEFAULT_PAGE = 50;
const MAX_PAGE = 1000;
const MAX_REASON = 10_000;

/** Passing over these would lock a manager out, or let one decide for every tenant. */
const SLIPS = [
  ['role', 'roles', 'roles: [user.role]'],
  ['tenantId', 'tenant', 'tenant: String(user.tenantId)'],
  ['tenant_id', 'tenant', 'tenant: String(user.tenant_id)'],
] as const;

/** A copy with only the three fields, so that a whole user record never reaches the journal. */
export function actorOf(given: unknown, name: string): Actor {
  if (typeof given !== 'object' || given === null) {
    throw new ToolConfigError(
      `This call needs \`${name}\`: the signed-in person, as { id, roles?, tenant? }.`,
    );
  }
  if ('then' in given) throw new ToolConfigError(`\`${name}\` is a promise. Put \`await\` before it.`);
  const { id, roles, tenant } = given as Record<string, unknown>;
  const problems: string[] = [];
  for (const [slip, meant, fix] of SLIPS) {
    if (slip in given && !(meant in given))
      problems.push(`${name} has \`${slip}\` but no \`${meant}\`, which is what toolgate reads. Add ${fix}.`);
  }
  if (typeof id !== 'string' || id === '')
    problems.push(`${name}.id must be a text that is not empty. For a number, pass String(id).`);
  if (roles != null && !(Array.isArray(roles) && roles.every((role) => typeof role === 'string'))) {
    problems.push(`${name}.roles must be a list of texts, such as ['manager'].`);
  }
  if (tenant != null && typeof tenant !== 'string')
    problems.push(`${name}.tenant must be a text. For a number, pass String(tenant).`);
  if (problems.length > 0) throw new ToolConfigError(problems);
  return {
    id,
    ...(roles != null && { roles: [...(roles as string[])] }),
    ...(tenant != null && { tenant }),
  } as Actor;
}

export function idOf(given: unknown, name: string, example: string): string {
  if (typeof given === 'string') return given;
  throw new ToolConfigError(
    `The ${name} must be a text, such as ${example}; this is ${given === null ? 'null' : typeof given}. Is an \`await\` missing?`,
  );
}

export function requestIdOf(given: unknown): string | undefined {
  if (given == null) return undefined;
  if (typeof given === 'string' && given !== '') return given;
  throw new ToolConfigError(
    'requestId must be a text that is not empty, and that is new for each message a person means to send.',
  );
}

export function reasonOf(given: unknown): string | undefined {
  if (given == null) return undefined;
  if (typeof given === 'string' && given.length <= MAX_REASON) return given.trim() || undefined;
  throw new ToolConfigError(`reason must be a text of at most ${MAX_REASON} characters.`);
}

/**
 * Which part of a list to get.
 *
 * @example
 * const next = await runner.approvals({ by, cursor: page.cursor, limit: 20 });
 */
export interface PageOptions {
  readonly cursor?: string | undefined;
  /** Default 50, at most 1,000. */
  readonly limit?: number | undefined;
}

export function pageOf(runner: string, { cursor, limit = DEFAULT_PAGE }: PageOptions): PageQuery {
  if (Number.isInteger(limit) && limit >= 1 && limit <= MAX_PAGE) return { runner, cursor, limit };
  throw new ToolConfigError(`limit must be a whole number from 1 to ${MAX_PAGE}.`);
}
