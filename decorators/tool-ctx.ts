import { marking } from './member-marks';

/**
 * Passes the `ToolContext` to a parameter of a `@Tool` method. The model never sees or sets it.
 *
 * @example
 * myOrders(@ToolCtx() ctx: ToolContext) {
 *   return this.erp.ordersOf(ctx.actor.id);
 * }
 */
export function ToolCtx(): ParameterDecorator {
  return marking({ kind: 'ToolCtx' });
}
