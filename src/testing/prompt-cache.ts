import { createHash } from 'node:crypto';
import { automaticMark, promptParts, type PromptPart } from './prompt-parts';
import { Recent } from './recent';
import { substance } from './substance';
import { tokensIn } from './tokens-in';
import { innerBlocks, type ScriptedRequest } from './wire';

export interface InputUsage {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
}

/** The prompt from its start to the end of one part. */
interface Prefix {
  key: string;
  tokens: number;
  /** Set if a breakpoint ends it. */
  lifeMs: number | undefined;
}

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const LOOKBACK = 20;

/** The shortest prompt that is cached, for the models where that is not 512 tokens. */
const MINIMUMS: [models: RegExp, tokens: number][] = [
  [/opus-4-[56]|haiku-4-5/, 4096],
  [/opus-4-7/, 2048],
  [/opus-4|sonnet-4|sonnet-5(?!-\d\b)/, 1024],
];

/** Divides a request's input tokens into read, written and uncached by the documented rules of prompt caching. */
export class PromptCache {
  readonly #entries = new Recent<{ lifeMs: number; usedAt: number }>(50_000);

  /** `write` is apart because an entry can be read only once the reply that writes it has begun. */
  read(request: ScriptedRequest): { usage: InputUsage; write(): void } {
    const parts = promptParts(request);
    const automatic = automaticMark(request, parts);
    automatic?.part.marks.push(automatic.ttl);

    const minimum = MINIMUMS.find(([models]) => models.test(request.model))?.[1] ?? 512;
    const { prefixes, total } = reachablePrefixes(request, parts);
    const breakpoints = prefixes.filter(({ lifeMs, tokens }) => lifeMs && tokens >= minimum);
    const hit = prefixes.findLast(({ key }) => this.#lifeOf(key));

    const read = hit?.tokens ?? 0;
    const endOfHour = Math.max(read, breakpoints.findLast(({ lifeMs }) => lifeMs === HOUR_MS)?.tokens ?? 0);
    const end = Math.max(read, breakpoints.at(-1)?.tokens ?? 0);
    return {
      usage: {
        input_tokens: total - end,
        cache_creation_input_tokens: end - read,
        cache_read_input_tokens: read,
        cache_creation: {
          ephemeral_5m_input_tokens: end - endOfHour,
          ephemeral_1h_input_tokens: endOfHour - read,
        },
      },
      write: () => {
        for (const { key, lifeMs = 0 } of hit ? [hit, ...breakpoints] : breakpoints) {
          this.#entries.set(key, { lifeMs: this.#lifeOf(key) ?? lifeMs, usedAt: Date.now() });
        }
      },
    };
  }

  #lifeOf(key: string): number | undefined {
    const entry = this.#entries.get(key);
    return entry && Date.now() - entry.usedAt < entry.lifeMs ? entry.lifeMs : undefined;
  }
}

/** The prefixes that end at a breakpoint or within its lookback, shortest first. */
function reachablePrefixes(
  request: ScriptedRequest,
  parts: PromptPart[],
): { prefixes: Prefix[]; total: number } {
  const positions = positionsOf(parts);
  const marked = positions.filter((_, at) => parts[at]!.marks.length > 0);
  const lastMarked = parts.findLastIndex(({ marks }) => marks.length > 0);
  const settings = settingsBySection(request, parts);
  const hash = createHash('sha256').update(request.model);
  const prefixes: Prefix[] = [];
  let total = 0;
  parts.forEach(({ section, value, marks }, at) => {
    total += tokensIn(value);
    if (at > lastMarked) return;
    // Unlike a signature, the cache is sensitive to the order of keys in schemas and inputs.
    hash.update(section + settings(section) + JSON.stringify(substance(value)));
    if (!marked.some((position) => position >= positions[at]! && position - positions[at]! < LOOKBACK))
      return;
    const lifeMs = marks.length === 0 ? undefined : marks.includes('1h') ? HOUR_MS : 5 * MINUTE_MS;
    prefixes.push({ key: hash.copy().digest('base64'), tokens: total, lifeMs });
  });
  return { prefixes, total };
}

/** A run of tool calls is one position, and so is a run of results. */
function positionsOf(parts: PromptPart[]): number[] {
  let position = 0;
  return parts.map(({ value: { type } }, at) => {
    const inRun = (type === 'tool_use' || type === 'tool_result') && parts[at - 1]?.value.type === type;
    return inRun ? position : ++position;
  });
}

/** Changing one of these parameters misses the cache from its section on. */
function settingsBySection(request: ScriptedRequest, parts: PromptPart[]): (section: string) => string {
  const { speed, output_config: output, tool_choice: choice, thinking } = request;
  const hasImage = parts.some(({ value }) =>
    [value, ...innerBlocks(value)].some(({ type }) => type === 'image'),
  );
  const system = JSON.stringify([speed ?? 'standard', output?.format]);
  const messages = JSON.stringify([
    substance(choice ?? { type: 'auto' }),
    thinking,
    output?.effort,
    hasImage,
  ]);
  return (section) => (section === 'tools' ? '' : section === 'system' ? system : system + messages);
}
