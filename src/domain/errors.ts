import type { Run } from './run';

/**
 * The developer must act: something is declared or passed wrongly. Lists every problem, each with its fix.
 *
 * @example
 * if (error instanceof ToolConfigError) console.error(error.problems);
 */
export class ToolConfigError extends Error {
  override readonly name = 'ToolConfigError';
  readonly problems: readonly string[];

  constructor(problems: string | readonly string[], options?: { cause?: unknown }) {
    const list = typeof problems === 'string' ? [problems] : [...new Set(problems)];
    super(
      list.length === 1 ? list[0] : [`toolgate found ${list.length} problems:`, ...list].join('\n- '),
      options,
    );
    this.problems = list;
  }
}

/**
 * The run or approval does not exist, or is not this person's. For a run, and across tenants, the two look alike.
 *
 * @example
 * if (error instanceof RunAccessError) response.status(404).end();
 */
export class RunAccessError extends Error {
  override readonly name = 'RunAccessError';
}

/**
 * The run or approval is not in a state that allows this.
 *
 * @example
 * if (error instanceof RunConflictError) response.status(409).json({ message: error.message });
 */
export class RunConflictError extends Error {
  override readonly name = 'RunConflictError';
}

/**
 * The API or the store failed. A stored run can be resumed.
 *
 * @example
 * if (error instanceof RunFailedError) await runner.resume(error.run.id, { actor });
 */
export class RunFailedError extends Error {
  override readonly name = 'RunFailedError';
  declare readonly run: Run;
  declare readonly cause: unknown;

  constructor(run: Run, cause: unknown) {
    super(`Run ${run.id} failed: ${messageOf(cause)}`, { cause });
    // Not enumerable, so that logging the error does not log the conversation.
    Object.defineProperty(this, 'run', { value: run });
  }
}

/**
 * Thrown by a handler to tell the model what went wrong, and that nothing changed.
 *
 * @example
 * throw new ToolFailure(`There is no order ${orderId}.`);
 */
export class ToolFailure extends Error {
  override readonly name = 'ToolFailure';
}

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' ? message : String(error);
}
