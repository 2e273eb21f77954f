import type { ContentBlock, Message } from '../domain/message';
import { answeredId, blocksOf } from './blocks';

/** What each turn needs to know of a history, found by looking only at the messages that are new. */
export class HistoryIndex {
  static readonly #byFirstMessage = new WeakMap<Message, HistoryIndex>();

  readonly callIds = new Set<string>();
  /** By position: the messages to send in place of a user message that interrupts a server tool. */
  readonly interruptions = new Map<number, readonly Message[]>();
  lastInterruption = -1;

  readonly #openServerCalls = new Map<string, string>();
  #length = 0;
  #last: Message | undefined;

  static of(messages: readonly Message[]): HistoryIndex {
    const first = messages[0];
    if (!first || messages.length === 1) return EMPTY;
    let index = HistoryIndex.#byFirstMessage.get(first);
    if (!index || messages[index.#length - 1] !== index.#last) {
      HistoryIndex.#byFirstMessage.set(first, (index = new HistoryIndex()));
    }
    for (const message of messages.slice(index.#length)) index.#add(message);
    return index;
  }

  #add(message: Message): void {
    if (message.role === 'assistant') {
      for (const block of blocksOf(message)) {
        if (block.type === 'tool_use') this.callIds.add(block.id);
        else if (block.type === 'server_tool_use') this.#openServerCalls.set(block.id, block.name);
        else this.#openServerCalls.delete(answeredId(block) ?? '');
      }
    } else if (message.role === 'user' && this.#openServerCalls.size > 0) this.#interrupt(message);
    this.#last = message;
    this.#length++;
  }

  /**
   * A paused reply, or one that also calls our tools, leaves a server call for the next reply to finish. If the user
   * speaks first, the API refuses the history from then on. An error result in between closes the call, and changes
   * nothing that a signature covers.
   */
  #interrupt(message: Message): void {
    const blocks = blocksOf(message);
    const speech = blocks.findIndex((block) => block.type !== 'tool_result');
    if (speech < 0) return;
    const closing = { role: 'assistant', content: [...this.#openServerCalls].map(unavailable) };
    const parts =
      speech === 0
        ? [closing, message]
        : [
            { role: 'user', content: blocks.slice(0, speech) },
            closing,
            { role: 'user', content: blocks.slice(speech) },
          ];
    this.interruptions.set(this.#length, parts as Message[]);
    this.lastInterruption = this.#length;
    this.#openServerCalls.clear();
  }
}

const EMPTY = new HistoryIndex();

function unavailable([id, name]: [string, string]): ContentBlock {
  const type = name.startsWith('tool_search') ? 'tool_search_tool_result' : `${name}_tool_result`;
  return {
    type,
    tool_use_id: id,
    content: { type: `${type}_error`, error_code: 'unavailable' },
  } as ContentBlock;
}
