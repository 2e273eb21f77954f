import type { Actor } from './actor';
import type { Json } from './json';

/**
 * What came of a call. `unknown` is a write that started and may or may not have happened.
 *
 * @example
 * const outcomes: Outcome[] = run.calls.map((call) => call.outcome);
 */
export type Outcome =
  'pending' | 'succeeded' | 'failed' | 'invalid' | 'denied' | 'withdrawn' | 'expired' | 'unknown';

/**
 * One call that the model made, with the input as the model wrote it.
 *
 * @example
 * const refunds = run.calls.filter((call) => call.tool === 'refund' && call.outcome === 'succeeded');
 */
export interface Call {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
  readonly outcome: Outcome;
}

/**
 * One value that a handler will get, ready to show to a person.
 *
 * @example
 * for (const field of approval.fields) console.log(field.label, field.value);
 */
export interface Field {
  /** Such as `lines[0].amount`. */
  readonly path: string;
  /** Such as `Lines 1: Amount`. */
  readonly label: string;
  readonly description?: string;
  /** A scalar, or an empty list or object. */
  readonly value: Json;
}

/**
 * A write that started and whose result never came. An operator finds out, and calls `admin.reconcile`.
 *
 * @example
 * const { items } = await runner.admin.unknownOutcomes();
 */
export interface UnknownOutcome {
  readonly runId: string;
  readonly callId: string;
  readonly tool: string;
  readonly input: Json;
  readonly fields: readonly Field[];
  readonly summary: string;
  readonly requester: Actor;
  readonly idempotencyKey: string;
  /** ISO 8601. */
  readonly startedAt: string;
}

export function idempotencyKeyOf(runId: string, callId: string): string {
  return `${runId}:${callId}`;
}
