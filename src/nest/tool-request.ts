import { NOBODY, type Actor } from '../domain/actor';
import type { ToolContext } from '../domain/tool-context';
import { strictRequest, strictUser } from './missing-fields';

/**
 * What guards, interceptors, filters and `@Inject(REQUEST)` get on a tool call, in place of an HTTP request.
 *
 * @example
 * constructor(@Inject(REQUEST) private readonly request: ToolRequest) {}
 */
export interface ToolRequest {
  /** The run's actor; reading a field that it lacks is an error. Undefined when a runner without a store was given none. */
  user: Actor | undefined;
  /** The actor's tenant, if it has one. */
  tenantId?: string;
  /** Tells a tool call from an HTTP request. */
  readonly toolContext: ToolContext;
  /** A JSON copy of the input, for guards, interceptors and filters. Changing it fails the call: use a pipe. */
  body: Record<string, unknown>;
  /** The same as `body`. */
  params: Record<string, unknown>;
  /** The same as `body`. */
  query: Record<string, unknown>;
  /** Only `x-tenant-id`, when the actor has a tenant. */
  headers: Record<string, string | undefined>;
  readonly method: string;
  readonly url: string;
  get(header: string): string | undefined;
  header(header: string): string | undefined;
}

export function toolRequest(context: ToolContext): ToolRequest {
  const { actor } = context;
  const header = (name: string) => request.headers[name.toLowerCase()];
  const request: ToolRequest = {
    user: actor.id === NOBODY.id ? undefined : strictUser({ ...actor, roles: [...(actor.roles ?? [])] }),
    ...(actor.tenant !== undefined && { tenantId: actor.tenant }),
    toolContext: context,
    body: {},
    params: {},
    query: {},
    headers: actor.tenant === undefined ? {} : { 'x-tenant-id': actor.tenant },
    // A cache that keys on GET and the URL must never answer one call with another's result.
    method: 'POST',
    url: `/toolgate/${encodeURIComponent(context.runId)}/${encodeURIComponent(context.callId)}`,
    get: header,
    header,
  };
  return strictRequest(request);
}

/** A copy, so that nothing can change a write's input once it has been shown. */
export function showInput(request: ToolRequest, input: unknown): void {
  request.body = request.params = request.query = JSON.parse(jsonOf(input)) as Record<string, unknown>;
}

export function showsInput({ body, params, query }: ToolRequest, input: unknown): boolean {
  const json = jsonOf(input);
  return [...new Set([body, params, query])].every((shown) => jsonOf(shown) === json);
}

function jsonOf(input: unknown): string {
  return JSON.stringify(input ?? {}, (_, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  );
}
