import type { Actor } from '../domain/actor';
import type { Class } from '../domain/class';
import type { ContentBlock, Message } from '../domain/message';
import type { RunEvent } from '../domain/run-event';

/** A DTO class, or a Standard Schema such as zod's. */
export type OutputType<Output> =
  Class<Output> | { readonly '~standard': { readonly types?: { readonly output: Output } | undefined } };

/**
 * Options of `resume`.
 *
 * @example
 * await runner.resume(runId, { actor, signal: AbortSignal.timeout(60_000) });
 */
export interface ResumeOptions<Output = unknown> {
  readonly actor: Actor;
  /** The class of the typed final answer. It is fixed by `run`, and later calls supply it again. */
  readonly output?: OutputType<Output> | undefined;
  /** Stops the run. A write that has begun is seen through; the others are withdrawn. */
  readonly signal?: AbortSignal | undefined;
  readonly onEvent?: ((event: RunEvent) => unknown) | undefined;
}

/**
 * Options of `send`.
 *
 * @example
 * await runner.send(runId, { input: 'Yes, the second order.', actor, requestId: messageId });
 */
export interface SendOptions<Output = unknown> extends ResumeOptions<Output> {
  /** Text, content blocks, or earlier messages that end with the user's. */
  readonly input: string | readonly ContentBlock[] | readonly Message[];
  /** The same id from the same actor gives the same run, and does nothing twice. */
  readonly requestId?: string | undefined;
  /** Stores the message, leaves the work to a worker or queue, and returns at once. */
  readonly background?: boolean | undefined;
}

/**
 * Options of `run`. Only a runner without a store can do without `actor`.
 *
 * @example
 * await runner.run({ input: 'Has order 4500012345 arrived?', actor });
 */
export interface RunOptions<Output = unknown> extends Omit<SendOptions<Output>, 'actor'> {
  readonly actor?: Actor | undefined;
}

export const RESUME_OPTIONS = ['actor', 'output', 'signal', 'onEvent'] satisfies (keyof ResumeOptions)[];
export const SEND_OPTIONS = [
  'input',
  ...RESUME_OPTIONS,
  'requestId',
  'background',
] satisfies (keyof SendOptions)[];
