import type { Approval } from './approval';
import type { Call } from './call';
import type { Json } from './json';
import type { Message } from './message';
import type { Usage } from './usage';

/**
 * `stopped` is a limit, an abort, a refusal or a truncated reply; `stopReason` says which.
 *
 * @example
 * const waiting = run.status === 'awaiting_approval';
 */
export type RunStatus = 'running' | 'awaiting_approval' | 'completed' | 'stopped' | 'failed';

/**
 * A conversation as it stands, as plain data.
 *
 * @example
 * const run: Run = await runner.run({ input: 'Has order 4500012345 arrived?', actor });
 */
export interface Run<Output = unknown> {
  readonly id: string;
  readonly status: RunStatus;
  /** The API's stop reason, or `aborted`, `max_turns`, `max_total_tokens`, `invalid_output` or `error`. Null while running. */
  readonly stopReason: string | null;
  /** The API's `stop_details`, on a refusal. */
  readonly stopDetails?: Json;
  /** The text of the latest reply to the latest user message. */
  readonly text: string;
  /** The checked final answer, when the run has completed and the call was given its `output` class. */
  readonly output: Output | undefined;
  readonly messages: Message[];
  readonly calls: Call[];
  readonly pending: Approval[];
  readonly usage: Usage;
}
