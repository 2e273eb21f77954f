import type { Approval } from './approval';
import type { Call } from './call';

/**
 * What `onEvent` hears on the way. On `discard`, drop the text and thinking shown since the last `request`.
 *
 * @example
 * const onEvent = (event: RunEvent) => event.type === 'text' && process.stdout.write(event.text);
 */
export type RunEvent = { readonly runId: string } & (
  | { readonly type: 'request' }
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'thinking'; readonly text: string }
  | { readonly type: 'discard' }
  | { readonly type: 'call'; readonly call: Call }
  | { readonly type: 'result'; readonly call: Call }
  | { readonly type: 'approval'; readonly approval: Approval }
);
