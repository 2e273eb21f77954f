import type { Json } from './json';
import type { SystemPrompt, ToolDefinition } from './message';

/** What a run starts with and keeps, because thinking signatures bind it. Many runs share one; it is never changed. */
export interface Setup {
  readonly system?: SystemPrompt;
  readonly tools: readonly ToolDefinition[];
  /** The wire schema of the typed final answer. */
  readonly output?: { readonly [keyword: string]: Json };
}
