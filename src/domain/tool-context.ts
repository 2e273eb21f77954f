import type { Actor } from './actor';

/**
 * What a `@ToolCtx()` parameter receives.
 *
 * @example
 * refund(dto: RefundDto, @ToolCtx() ctx: ToolContext) {
 *   return this.payments.refund(dto, { by: ctx.actor.id, key: ctx.idempotencyKey });
 * }
 */
export interface ToolContext {
  /** Who the run belongs to. Its `id` is empty when a runner without a store was given no actor. */
  readonly actor: Actor;
  readonly runId: string;
  readonly callId: string;
  /** The same for every attempt at this call, in any process. */
  readonly idempotencyKey: string;
  /** Fires at the tool's timeout. For a read it also fires when the run is aborted or its reply discarded. */
  readonly signal: AbortSignal;
}
