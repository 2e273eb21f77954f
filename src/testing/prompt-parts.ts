import { turnsOf } from './turns';
import {
  blocksOf,
  innerBlocks,
  isRecord,
  isThinking,
  type ScriptedBlock,
  type ScriptedRequest,
} from './wire';

export interface PromptPart {
  /** `tools`, `system`, or a message's role behind `messages:`. */
  section: string;
  path: string;
  value: Record<string, unknown>;
  /** The lifetime of each cache mark on or inside it. */
  marks: string[];
}

/** The prompt in the order that the cache covers it. Deferred tools are not in it. */
export function promptParts(request: ScriptedRequest): PromptPart[] {
  const part = (section: string, path: string, value: Record<string, unknown>): PromptPart => ({
    section,
    path,
    value,
    marks: marksOf(value),
  });
  return [
    ...(request.tools ?? []).flatMap((tool, at) =>
      tool.defer_loading ? [] : part('tools', `tools.${at}`, tool),
    ),
    ...blocksOf(request.system || []).map((block, at) => part('system', `system.${at}`, block)),
    ...turnsOf(request.messages).flatMap(({ role, blocks }) =>
      blocks.map(({ block, path }) => part(`messages:${role}`, path, block)),
    ),
  ];
}

/** Where a top-level `cache_control` puts its mark, and for how long. */
export function automaticMark(
  request: ScriptedRequest,
  parts: readonly PromptPart[],
): { part: PromptPart; ttl: string } | undefined {
  const [ttl] = marksOf({ cache_control: request.cache_control });
  const part = parts.findLast(({ value }) => !isThinking(value as ScriptedBlock));
  return ttl === undefined || !part ? undefined : { part, ttl };
}

function marksOf(value: Record<string, unknown>): string[] {
  const own = isRecord(value.cache_control) ? [(value.cache_control.ttl ?? '5m') as string] : [];
  return [...innerBlocks(value).flatMap(marksOf), ...own];
}
