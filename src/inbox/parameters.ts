import { ToolConfigError } from '../domain/errors';
import type { Params } from './read-body';
import { Refusal } from './refusal';

const MAX_TEXT = 2000;
const PAGE_SIZE = 25;
const MAX_PAGE_SIZE = 100;

export function optionalText(parameters: Params, name: string): string | undefined {
  const value = parameters[name] ?? '';
  if (typeof value !== 'string') throw new Refusal(400, `\`${name}\` must be text.`);
  if (value.length > MAX_TEXT) {
    throw new Refusal(400, `The ${name} has ${value.length} characters, and may have ${MAX_TEXT}.`);
  }
  return value.trim() || undefined;
}

export function requiredText(parameters: Params, name: string): string {
  const value = optionalText(parameters, name);
  if (value === undefined) throw new Refusal(400, `Please give the ${name}.`);
  return value;
}

export async function paged<Page>(
  parameters: Params,
  load: (paging: { cursor: string | undefined; limit: number }) => Promise<Page>,
): Promise<Page> {
  const cursor = optionalText(parameters, 'cursor');
  const limit = Number(parameters.limit ?? PAGE_SIZE);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_PAGE_SIZE) {
    throw new Refusal(400, `\`limit\` must be a whole number from 1 to ${MAX_PAGE_SIZE}.`);
  }
  try {
    return await load({ cursor, limit });
  } catch (error) {
    if (cursor === undefined || !(error instanceof ToolConfigError)) throw error;
    throw new Refusal(400, '`cursor` is not one that this list gave out.');
  }
}
