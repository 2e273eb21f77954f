import type { Message } from '../domain/message';

interface Index {
  readonly ids: Set<string>;
  length: number;
  last: Message | undefined;
}

// By a conversation's first message, so that each turn looks only at what is new.
const indexes = new WeakMap<Message, Index>();

/** The ids of the tool calls in a history. */
export function usedCallIds(messages: readonly Message[]): ReadonlySet<string> {
  const first = messages[0];
  if (!first || messages.length === 1) return NONE;
  let index = indexes.get(first);
  if (!index || messages[index.length - 1] !== index.last) {
    indexes.set(first, (index = { ids: new Set(), length: 0, last: undefined }));
  }
  for (; index.length < messages.length; index.length++) {
    index.last = messages[index.length];
    if (typeof index.last?.content !== 'object') continue;
    for (const block of index.last.content) if (block.type === 'tool_use') index.ids.add(block.id);
  }
  return index.ids;
}

const NONE: ReadonlySet<string> = new Set();
