import { randomUUID } from 'node:crypto';
import { ToolFailure } from '../domain/errors';
import type { Gate } from './gate';

/** The message of an error that was meant for the model, cut to size. Undefined for any other. */
export function failureOf(gate: Gate, error: unknown): string | undefined {
  const failure = error instanceof ToolFailure ? error : mapped(gate, error);
  if (!failure) return undefined;
  const { maxResultChars } = gate.limits;
  const message = failure.message.trim() || 'The call failed, and nothing was changed.';
  return message.length > maxResultChars
    ? `${message.slice(0, maxResultChars)}\n[The rest of this message was cut.]`
    : message;
}

function mapped({ mapError, logger }: Gate, error: unknown): ToolFailure | undefined {
  try {
    const failure: unknown = mapError?.(error);
    if (failure instanceof ToolFailure) return failure;
    if (failure && failure !== error)
      logger.error('toolgate: mapError must return new ToolFailure(message) or undefined.');
  } catch (thrown) {
    if (thrown instanceof ToolFailure) return thrown;
    if (thrown !== error) logger.error('toolgate: mapError threw.', thrown);
  }
  return undefined;
}

/** Logs what the model must not see, and gives the words that stand in for it. */
export function logHidden(logger: Gate['logger'], what: string, runId: string, error: unknown): string {
  const reference = randomUUID().slice(0, 8);
  logger.error(`toolgate: ${what} (run ${runId}, reference ${reference}).`, error);
  return `an internal error (reference ${reference})`;
}
