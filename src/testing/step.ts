import { blocksOf, isRecord, type ScriptedBlock, type ScriptedRequest } from './wire';

/**
 * How a reply streams.
 */
export interface ScriptedStream {
  /** Characters in a delta. Default 64. */
  chunkSize?: number;
  /** The pause before each delta. Default 0. */
  delayMs?: number;
}

/**
 * A reply spelled out in full.
 *
 * @example
 * const truncated: ScriptedReply = { content: 'The order is', stopReason: 'max_tokens' };
 */
export interface ScriptedReply extends ScriptedStream {
  content: string | ScriptedBlock | readonly (string | ScriptedBlock)[];
  /** Default: `tool_use` if the content holds a call, else `end_turn`. */
  stopReason?: string | null;
  stopDetails?: Record<string, unknown>;
  stopSequence?: string;
  /** Replaces these fields of the estimate, under the API's names. */
  usage?: Record<string, unknown>;
  /** The id of the code execution container. */
  container?: string;
  /** The text of the thinking block that opens the reply, or false for none. */
  thinking?: string | boolean;
  /** The stream ends silently, loses its connection, carries an `error` event, or hangs until it is aborted. */
  fault?: 'cut' | 'reset' | 'error' | 'stall';
  /** How many events precede the fault; counted from the end if negative. Default -2: all but the stop reason. */
  faultAfter?: number;
}

export interface ScriptedError {
  error: { status: number; message?: string; headers?: Record<string, string> };
}

type Answer = ScriptedReply['content'] | ScriptedReply | ScriptedError;

export type StepFunction = (request: ScriptedRequest) => Answer | Promise<Answer>;

/**
 * What Claude does with one request: final text, blocks, a full reply, an API error, or a function that gives one.
 *
 * @example
 * const steps: ScriptedStep[] = [{ error: { status: 529 } }, toolCall('ping', {}), 'Done.'];
 */
export type ScriptedStep = Answer | StepFunction;

export type FullReply = Omit<ScriptedReply, 'content'> & { content: ScriptedBlock[] };

/** Brings the short forms of a step to the long one. */
export function spellOut(answer: unknown): FullReply | ScriptedError {
  if (isRecord(answer) && !('type' in answer)) {
    if (isRecord(answer.error)) return answer as unknown as ScriptedError;
    if ('content' in answer) return { ...answer, content: contentOf(answer.content) };
  }
  return { content: contentOf(answer) };
}

function contentOf(content: unknown): ScriptedBlock[] {
  return [content].flat().flatMap((part) => {
    if (typeof part === 'string') return part === '' ? [] : blocksOf(part);
    if (isRecord(part) && typeof part.type === 'string') return [part as ScriptedBlock];
    throw new TypeError(
      `A step must be text, a block, a list of those, { content } or { error }, but got ${JSON.stringify(part)}`,
    );
  });
}
