import { messageOf } from '../domain/errors';

// These refusals have no error class or code, only their wording.
const WORDING =
  /too many strict tools|too many optional parameters|too many parameters with union types|too complex for compilation|compiled grammar is too large|unsupported regex feature/i;

/** Whether the API refused to compile the request's strict schemas, so that fewer of them might pass. */
export function isGrammarRefusal(error: unknown): boolean {
  // An error event in a stream has no status.
  const status = (error as { status?: unknown } | null | undefined)?.status ?? 400;
  return status === 400 && WORDING.test(messageOf(error));
}
