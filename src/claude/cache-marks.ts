import type { CacheControlEphemeral as Mark } from '@anthropic-ai/sdk/resources/messages';
import type { ContentBlock, Message, SystemPrompt, ToolDefinition } from '../domain/message';
import type { Setup } from '../domain/setup';
import { blocksOf, isThinking } from './blocks';

const MAX_MARKS = 4;
/** How many blocks back from a mark the API looks for an earlier request's entry. */
const LOOKBACK = 20;
const SHORT: Mark = { type: 'ephemeral' };
const LONG: Mark = { type: 'ephemeral', ttl: '1h' };

interface Markable {
  readonly cache_control?: Mark | null;
}

interface Prefix {
  readonly tools: readonly ToolDefinition[];
  readonly system: SystemPrompt | undefined;
}

export interface Prompt extends Prefix {
  readonly messages: readonly Message[];
  readonly cache_control: Mark | undefined;
}

export interface Caching {
  /** Whether to add marks to the user's own. */
  readonly enabled: boolean;
  /** Whether the platform takes a top-level mark, which spares a copy of the last message. */
  readonly topLevel: boolean;
  /** The user's own top-level mark. */
  readonly own: Mark | undefined;
}

/**
 * The prompt with its cache marks, on copies. The user's own come first; the slots that are left go to the end of
 * the history, the end of tools and system, and the end of the previous request if that is out of the API's sight.
 */
export function withCacheMarks(setup: Setup, history: readonly Message[], caching: Caching): Prompt {
  const prefix = prefixOf(setup);
  const room = MAX_MARKS - prefix.marks.length - (caching.own ? 1 : 0);
  const own = fitOwnMarks(history, room, prefix.marks.some(isShort));
  const wanted = (slots: number) => caching.enabled && slots > 0;
  let free = room - own.count;
  let { messages } = own;
  let top = caching.own;
  // Marks that last an hour must come before the others.
  const allLong = top?.ttl === '1h' && !own.short && !prefix.marks.some(isShort);
  const markAt = (index: number) => (allLong || index < own.lastLong ? LONG : SHORT);

  const last = messages.length - 1;
  if (wanted(free) && !top && !endsMarked(messages[last])) {
    if (caching.topLevel) top = SHORT;
    else messages = markEnd(messages, last, SHORT);
    free--;
  }
  let { tools, system } = setup;
  if (wanted(free) && prefix.short && prefix.long) {
    ({ tools, system } = markAt(-1) === LONG ? prefix.long : prefix.short);
    free--;
  }
  if (wanted(free)) {
    const previous = previousEndOutOfSight(messages);
    if (previous >= 0 && !endsMarked(messages[previous]))
      messages = markEnd(messages, previous, markAt(previous));
  }
  return { tools, system, messages, cache_control: top };
}

interface MarkedPrefix {
  readonly marks: readonly Mark[];
  readonly short: Prefix | undefined;
  readonly long: Prefix | undefined;
}

const prefixes = new WeakMap<Setup, MarkedPrefix>();

function prefixOf(setup: Setup): MarkedPrefix {
  let prefix = prefixes.get(setup);
  if (!prefix) {
    const parts: Markable[] = [...setup.tools, ...(Array.isArray(setup.system) ? setup.system : [])];
    prefix = {
      marks: parts.flatMap((part) => part.cache_control ?? []),
      short: markPrefix(setup, SHORT),
      long: markPrefix(setup, LONG),
    };
    prefixes.set(setup, prefix);
  }
  return prefix;
}

/** Gives nothing where the user has chosen the place, or there is none. */
function markPrefix({ tools, system }: Setup, mark: Mark): Prefix | undefined {
  const blocks = typeof system === 'string' ? [{ type: 'text' as const, text: system }] : (system ?? []);
  if (system?.length) {
    const marked = withMark(blocks, blocks.length - 1, mark);
    return marked && { tools, system: marked };
  }
  const lastLoaded = tools.findLastIndex((tool) => !('defer_loading' in tool && tool.defer_loading));
  const marked = withMark(tools, lastLoaded, mark);
  return marked && { tools: marked, system };
}

function withMark<T extends Markable>(parts: readonly T[], index: number, mark: Mark): T[] | undefined {
  const part = parts[index];
  if (!part || parts.some((other) => other.cache_control)) return undefined;
  return parts.with(index, { ...part, cache_control: mark });
}

/**
 * A mark that came with a message stays in the history, so in time there can be too many, or a long one after a
 * short one. The newest are kept, and shortened if need be.
 */
function fitOwnMarks(history: readonly Message[], room: number, afterShort: boolean) {
  let total = 0;
  for (const { content } of history) total += countMarks(content);
  const fit = {
    messages: history,
    count: Math.max(0, Math.min(total, room)),
    lastLong: -1,
    short: afterShort,
  };
  if (total === 0) return fit;

  let excess = total - fit.count;
  const fitBlocks = (blocks: readonly ContentBlock[], index: number): ContentBlock[] =>
    blocks.map((block) => {
      const inner = innerBlocks(block);
      const copy: { type: string; cache_control?: Mark | null; content?: unknown } = { ...block };
      if (inner) copy.content = fitBlocks(inner, index);
      if (copy.cache_control) {
        if (excess-- > 0) delete copy.cache_control;
        else if (isShort(copy.cache_control)) fit.short = true;
        else if (fit.short) copy.cache_control = SHORT;
        else fit.lastLong = index;
      }
      return copy as ContentBlock;
    });
  fit.messages = history.map((message, index) =>
    countMarks(message.content)
      ? ({ ...message, content: fitBlocks(blocksOf(message), index) } as Message)
      : message,
  );
  return fit;
}

function countMarks(content: string | readonly ContentBlock[] | undefined): number {
  if (typeof content !== 'object') return 0;
  let count = 0;
  for (const block of content)
    count += ((block as Markable).cache_control ? 1 : 0) + countMarks(innerBlocks(block));
  return count;
}

function innerBlocks(block: ContentBlock): readonly ContentBlock[] | undefined {
  return 'content' in block && Array.isArray(block.content) ? (block.content as ContentBlock[]) : undefined;
}

function isShort(mark: Mark): boolean {
  return mark.ttl !== '1h';
}

function endsMarked(message: Message | undefined): boolean {
  return typeof message?.content === 'object' && countMarks(message.content.slice(-1)) > 0;
}

function markEnd(messages: readonly Message[], index: number, mark: Mark): readonly Message[] {
  const message = messages[index];
  if (!message) return messages;
  const blocks = blocksOf(message);
  const end = blocks.at(-1);
  if (!end || isThinking(end)) return messages;
  const content = blocks.with(-1, { ...end, cache_control: mark } as ContentBlock);
  return messages.with(index, { ...message, content } as Message);
}

/** The message that the previous request ended with, or -1 if the mark at the end reaches back to it. */
function previousEndOutOfSight(messages: readonly Message[]): number {
  const reply = messages.findLastIndex(({ role }) => role === 'assistant');
  if (reply < 1) return -1;
  let added = 0;
  for (const { content } of messages.slice(reply)) added += typeof content === 'string' ? 1 : content.length;
  return added >= LOOKBACK ? reply - 1 : -1;
}
