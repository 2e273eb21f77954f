import type { Actor } from '../domain/actor';
import type { ToolDefinition } from '../domain/message';
import type { InputSpec } from '../schema/input-spec';
import type { CatalogTool } from './catalog-tool';

/** A runner's tools. */
export interface Catalog {
  readonly tools: ReadonlyMap<string, CatalogTool>;
  /**
   * What this actor is offered, within the strict budget that `output` leaves. Frozen, and the very same array for the same offer.
   * Throws `ToolConfigError` if `output` does not fit the budget.
   */
  definitions(actor: Actor, output?: InputSpec): readonly ToolDefinition[];
  /**
   * Remembers and reports that the API refused the grammar of `refused`, so that `definitions` gives fewer strict tools.
   * False when there is nothing left to give up, or under `strict: 'require'`.
   */
  relax(refused: readonly ToolDefinition[], reason: string): boolean;
  /** The spec of a typed final answer: the very same object for the same class. Throws `ToolConfigError`. */
  output(type: unknown): InputSpec;
}
