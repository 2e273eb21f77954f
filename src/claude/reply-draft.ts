import type * as Beta from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { messageOf } from '../domain/errors';
import type { Json } from '../domain/json';
import type { ContentBlock, ToolUse } from '../domain/message';
import { addUsage, NO_USAGE, type Usage } from '../domain/usage';
import type { Turn } from './claude';
import { HistoryIndex } from './history-index';
import { wellFormed } from './well-formed';

/** A reply that did not arrive as the protocol says. Asking again may help. */
export class BrokenReplyError extends Error {
  override readonly name = 'BrokenReplyError';

  constructor(fault: string) {
    super(`Claude's reply was unusable: ${fault}.`);
  }
}

interface OpenBlock {
  readonly index: number;
  readonly block: Beta.BetaContentBlock;
  json: string;
}

/** One attempt's reply, put together from the events of its stream. */
export class ReplyDraft {
  id: string | undefined;
  started = false;
  ended = false;
  /** The blocks that arrived whole, and the text of those that did not. */
  readonly content: ContentBlock[] = [];
  /** Why something that was streamed is missing from `content`. No call of such a reply may run. */
  flaw: string | undefined;
  /** Another model took over, which no thread survives. */
  fellBack = false;
  stopReason: string | undefined;
  stopDetails: Json | undefined;
  container: string | undefined;

  readonly #turn: Turn;
  #sampled = NO_USAGE;
  #compacted = NO_USAGE;
  #open: OpenBlock | undefined;
  #callIds: Set<string> | undefined;

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  get usage(): Usage {
    return addUsage(this.#sampled, this.#compacted);
  }

  readonly add = (data: unknown): void => {
    this.#turn.signal?.throwIfAborted();
    const event = data as Beta.BetaRawMessageStreamEvent;
    if (this.ended && event.type !== 'message_start') return;
    switch (event.type) {
      case 'content_block_delta':
        return this.#extend(this.#opened(event.index), event.delta);
      case 'content_block_start':
        if (!this.started) throw new BrokenReplyError('it had no start');
        this.#abandonOpenBlock();
        this.#open = { index: event.index, block: event.content_block, json: '' };
        return this.#hear(event.content_block);
      case 'content_block_stop': {
        const { block, json } = this.#opened(event.index);
        this.#open = undefined;
        if (!event.incomplete) this.#keep(block, json);
        return;
      }
      case 'message_start':
        if (this.started) {
          this.ended = false;
          throw new BrokenReplyError('a second reply began inside it');
        }
        this.started = true;
        this.id = event.message.id;
        this.#update(event.message, event.message.usage);
        for (const block of event.message.content ?? []) {
          this.#hear(block);
          this.#keep(block, '');
        }
        return;
      case 'message_delta':
        return this.#update(event.delta, event.usage);
      case 'message_stop':
        this.#abandonOpenBlock();
        this.ended = this.started;
    }
  };

  #opened(index: number): OpenBlock {
    if (this.#open?.index !== index) throw new BrokenReplyError(`block ${index} went on without being open`);
    return this.#open;
  }

  #hear(block: Beta.BetaContentBlock): void {
    if (block.type === 'text' && block.text) this.#turn.listener.delta?.('text', block.text);
    if (block.type === 'thinking' && block.thinking) this.#turn.listener.delta?.('thinking', block.thinking);
  }

  #extend(open: OpenBlock, delta: Beta.BetaRawContentBlockDelta): void {
    const { block } = open;
    if (delta.type === 'input_json_delta') open.json += delta.partial_json;
    else if (block.type === 'text') {
      if (delta.type === 'text_delta') {
        block.text += delta.text;
        this.#turn.listener.delta?.('text', delta.text);
      } else if (delta.type === 'citations_delta') (block.citations ??= []).push(delta.citation);
    } else if (block.type === 'thinking') {
      if (delta.type === 'thinking_delta') {
        block.thinking += delta.thinking;
        this.#turn.listener.delta?.('thinking', delta.thinking);
      } else if (delta.type === 'signature_delta') block.signature = delta.signature;
    } else if (delta.type === 'compaction_delta') Object.assign(block, delta, { type: block.type });
  }

  #abandonOpenBlock(): void {
    if (!this.#open) return;
    const { block, index } = this.#open;
    this.#open = undefined;
    this.flaw ??= `block ${index} was never finished`;
    if (block.type === 'text') this.#keep(block, '');
  }

  #keep(block: Beta.BetaContentBlock, json: string): void {
    try {
      if (json !== '') (block as { input: unknown }).input = JSON.parse(json);
      wellFormed(block);
    } catch (error) {
      // A SyntaxError quotes the input, which does not belong in a log.
      this.flaw ??= `a tool's input could not be read: ${error instanceof RangeError ? messageOf(error) : 'it is not JSON'}`;
      return;
    }
    if (block.type === 'fallback') this.fellBack = true;
    if (block.type !== 'tool_use') return void this.content.push(block as ContentBlock);
    this.flaw ??= this.#flawOf(block);
    if (this.flaw) return;
    this.content.push(block as ToolUse);
    this.#turn.listener.toolUse(block as ToolUse);
  }

  #flawOf({ id, name, input }: Beta.BetaToolUseBlock): string | undefined {
    if (typeof id !== 'string' || id === '' || typeof name !== 'string')
      return 'a tool call had no id or no name';
    if (typeof input !== 'object' || input === null || Array.isArray(input))
      return "a tool's input was not an object";
    this.#callIds ??= new Set();
    if (this.#callIds.has(id) || HistoryIndex.of(this.#turn.messages).callIds.has(id))
      return "a tool call's id had been used before";
    this.#callIds.add(id);
    return undefined;
  }

  #update(
    fields: Beta.BetaRawMessageDeltaEvent.Delta | Beta.BetaMessage,
    usage: Partial<Beta.BetaMessageDeltaUsage> | undefined,
  ): void {
    this.stopReason = fields.stop_reason ?? this.stopReason;
    this.stopDetails = (fields.stop_details as Json | undefined) ?? this.stopDetails;
    this.container = fields.container?.id ?? this.container;
    if (!usage) return;
    this.#sampled = usageOf(usage, this.#sampled);
    if (!usage.iterations) return;
    this.fellBack ||= usage.iterations.some(({ type }) => type === 'fallback_message');
    // The API leaves the cost of a compaction out of its totals.
    this.#compacted = usage.iterations
      .filter(({ type }) => type === 'compaction')
      .reduce((sum, counts) => addUsage(sum, usageOf(counts, NO_USAGE)), NO_USAGE);
  }
}

/** Each count is a total so far, and is left out or null when it has not changed. */
function usageOf(counts: Partial<Beta.BetaMessageDeltaUsage>, before: Usage): Usage {
  return {
    inputTokens: counts.input_tokens ?? before.inputTokens,
    outputTokens: counts.output_tokens ?? before.outputTokens,
    cacheReadTokens: counts.cache_read_input_tokens ?? before.cacheReadTokens,
    cacheWriteTokens: counts.cache_creation_input_tokens ?? before.cacheWriteTokens,
  };
}
