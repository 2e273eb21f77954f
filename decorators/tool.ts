import { markingMethod } from './member-marks';

type AnyClass = abstract new (...args: never[]) => object;

/**
 * What `@Tool` takes.
 *
 * @example
 * const options: ToolOptions = { description: 'Returns one purchase order. ...', roles: ['buyer'] };
 */
export interface ToolOptions {
  /** Three or four sentences: what the tool does, when to use it, when not, and what it does not return. */
  readonly description: string;
  /** Used as it is. Defaults to the method's name in snake_case, behind the `@ToolSet` prefix. */
  readonly name?: string;
  /** The DTO class, or a Standard Schema that has a JSON Schema, where type metadata can't tell. */
  readonly input?: AnyClass | { readonly '~standard': object };
  /** A class whose `@Expose`d fields, at every depth, are all that the model sees of the result. */
  readonly expose?: AnyClass;
  /** Sample inputs, as the model would write them. Checked at start-up. */
  readonly examples?: readonly object[];
  /** Hides the tool from actors with none of these roles, and refuses their calls. */
  readonly roles?: readonly string[];
  /** The result holds outsiders' text, so later writes of the run need a person's consent. */
  readonly untrusted?: boolean;
  /** The model finds the tool by search instead of reading it in every request. */
  readonly defer?: boolean;
  /** Replaces the runner's `limits.toolTimeoutMs`. */
  readonly timeoutMs?: number;
  /** Change it when the tool's meaning changes: calls that still wait for approval are then withdrawn. */
  readonly version?: string | number;
}

/**
 * Offers a method to Claude. It takes one DTO, or `@Arg`s, or nothing, and runs unasked unless it has `@Write`.
 *
 * @example
 * class Purchasing {
 *   \@Tool({ description: 'Returns one purchase order: supplier, lines, quantities received. ...' })
 *   getOrder(@Arg('orderId') orderId: string) {
 *     return this.erp.order(orderId);
 *   }
 * }
 */
export function Tool(options: ToolOptions): MethodDecorator {
  return markingMethod({ kind: 'Tool', options }, arguments);
}
