import { createHash } from 'node:crypto';
import { substance } from './substance';
import { blocksOf, isBlank, isRecord, type ScriptedBlock, type ScriptedRequest } from './wire';

/** What a thinking block's signature vouches for. It holds digests only, so any process can check it. */
export interface Signed {
  own: string;
  system: string;
  tools: string;
  history: string;
  /** The digest of each call in its reply, by id. A client may leave calls out, but not edit them. */
  calls: Record<string, string>;
  /** Its reply may be sent back as the last message. */
  paused: boolean;
}

/** Follows a conversation block by block, and tells what a thinking block at the present place is bound to. */
export class Binding {
  readonly #system: string;
  readonly #tools: string;
  #history = createHash('sha256');

  constructor(request: ScriptedRequest) {
    this.#system = digest(blocksOf(request.system || []).map(substance));
    this.#tools = digest((request.tools ?? []).map(substance));
  }

  add(role: string, block: ScriptedBlock): void {
    // What precedes a summary is no longer read, and blank text can't be sent back.
    if (block.type === 'compaction') this.#history = createHash('sha256');
    if (!isBlank(block)) this.#history.update(role + sortedJson(substance(block)));
  }

  of(block: ScriptedBlock): Pick<Signed, 'own' | 'system' | 'tools' | 'history'> {
    const history = this.#history.copy().digest('base64url').slice(0, DIGEST_LENGTH);
    return { own: digest(block.thinking ?? null), system: this.#system, tools: this.#tools, history };
  }
}

const DIGEST_LENGTH = 11;

export function callDigest(call: ScriptedBlock): string {
  return digest([call.name, call.input]);
}

export function withSignature(block: ScriptedBlock, signed: Signed): ScriptedBlock {
  const { own, system, tools, history, calls, paused } = signed;
  const text = JSON.stringify([own, system, tools, history, calls, paused]);
  return { ...block, [signatureField(block)]: Buffer.from(text).toString('base64') };
}

/** Undefined if the block was not signed here. */
export function readSignature(block: ScriptedBlock): Signed | undefined {
  try {
    const text = Buffer.from(block[signatureField(block)] as string, 'base64').toString();
    const [own, system, tools, history, calls, paused] = JSON.parse(text) as unknown[];
    return isRecord(calls) ? ({ own, system, tools, history, calls, paused } as Signed) : undefined;
  } catch {
    return undefined;
  }
}

export function signatureField(block: ScriptedBlock): string {
  return block.type === 'thinking' ? 'signature' : 'data';
}

function digest(value: unknown): string {
  return createHash('sha256').update(sortedJson(value)).digest('base64url').slice(0, DIGEST_LENGTH);
}

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join()}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const fields = Object.keys(value).sort();
  return `{${fields.map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`).join()}}`;
}
