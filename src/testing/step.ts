import { blocksOf, isRecord, type ScriptedBlock, type ScriptedRequest } from './wire';

/** What can be set for one reply or for all of them. */
export interface ReplyStyle {
  /** The text of the signed thinking block that opens a reply (empty by default), or false for none. */
  thinking?: string | false;
  /** Characters in a streamed delta. Default 64. */
  chunkSize?: number;
  /** The pause before each streamed delta. Default 0. */
  delayMs?: number;
}

/**
 * A reply spelled out in full.
 *
 * @example
 * const truncated: ScriptedReply = { content: 'The order is', stopReason: 'max_tokens' };
 */
export interface ScriptedReply extends ReplyStyle {
  content: string | ScriptedBlock | readonly (string | ScriptedBlock)[];
  /** Default: `tool_use` if the content holds a call, else `end_turn`. */
  stopReason?: string | null;
  stopDetails?: Record<string, unknown>;
  stopSequence?: string;
  /** Replaces these fields of the estimate, under the API's names. */
  usage?: Record<string, unknown>;
  /** The id of the code execution container. */
  container?: string;
  /** The stream ends silently, loses its connection, carries an `error` event, or hangs until it is aborted. */
  fault?: 'cut' | 'reset' | 'error' | 'stall';
  /** How many events precede the fault; counted from the end if negative. Default -2: all but the stop reason. */
  faultAfter?: number;
}

export interface ScriptedError {
  error: { status: number; message?: string; details?: object; headers?: Record<string, string> };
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

export const STYLE_FIELDS: (keyof ReplyStyle)[] = ['thinking', 'chunkSize', 'delayMs'];
const FIELDS: (keyof ScriptedReply)[] = [
  'content',
  'stopReason',
  'stopDetails',
  'stopSequence',
  'usage',
  'container',
  'fault',
  'faultAfter',
  ...STYLE_FIELDS,
];
const FAULTS = ['cut', 'reset', 'error', 'stall'];

/** Brings the short forms of a step to the long one. */
export function spellOut(answer: unknown, style: ReplyStyle): FullReply | ScriptedError {
  const isLong = isRecord(answer) && !('type' in answer);
  if (isLong && isRecord(answer.error)) {
    const { status } = answer.error;
    if (typeof status === 'number' && status >= 400 && status < 600)
      return answer as unknown as ScriptedError;
    throw new TypeError('An error step needs a status from 400 to 599.');
  }
  const long = isLong && 'content' in answer ? answer : { content: answer };
  const reply: FullReply = { ...style, ...long, content: contentOf(long.content) };
  const stray = Object.keys(long).find((key) => !(FIELDS as string[]).includes(key));
  if (stray) throw new TypeError(`A reply has no field "${stray}". Its fields are ${FIELDS.join(', ')}.`);
  if (reply.fault && !FAULTS.includes(reply.fault))
    throw new TypeError(`fault must be one of ${FAULTS.join(', ')}.`);
  if (!((reply.chunkSize ?? 1) >= 1)) throw new TypeError('chunkSize must be at least 1.');
  return reply;
}

function contentOf(content: unknown): ScriptedBlock[] {
  return [content].flat().flatMap((part) => {
    if (typeof part === 'string') return part === '' ? [] : blocksOf(part);
    if (isRecord(part) && typeof part.type === 'string') return [part as ScriptedBlock];
    throw new TypeError(
      `A step must be text, a block, a list of those, { content } or { error }, but got ${JSON.stringify(part)}.`,
    );
  });
}
