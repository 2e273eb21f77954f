import type { ContentBlock, Message } from '../domain/message';
import type { CallState, RunState } from './run-state';

export function addInput(state: RunState, messages: readonly Message[]): void {
  state.held = state.held.concat(messages);
  state.holdsInput = true;
  state.next = 'ask';
  releaseHeld(state);
}

/** The notice goes out with the next results or user message, so it never starts a turn by itself. */
export function addNotice(state: RunState, notice: string): void {
  state.held.push({ role: 'user', content: notice });
}

export function addReply(state: RunState, content: ContentBlock[]): void {
  if (content.length > 0) state.messages.push({ role: 'assistant', content });
  for (const block of content) {
    if (block.type === 'server_tool_use') state.serverCalls.add(block.id);
    else if ('tool_use_id' in block) state.serverCalls.delete(block.tool_use_id);
  }
}

export function addResults(state: RunState): void {
  state.messages.push({ role: 'user', content: state.batch.map(resultBlock) });
  state.batch = [];
  releaseHeld(state);
}

export function releaseHeld(state: RunState): void {
  if (state.held.length === 0 || state.serverCalls.size > 0 || state.batch.length > 0) return;
  for (const message of state.held) state.messages.push(message);
  if (state.holdsInput) state.next = 'ask';
  state.held = [];
  state.holdsInput = false;
}

function resultBlock({ id, content, outcome }: CallState): ContentBlock {
  return outcome === 'succeeded'
    ? { type: 'tool_result', tool_use_id: id, content }
    : { type: 'tool_result', tool_use_id: id, content, is_error: true };
}
