import { Refusal } from './api-error';
import type { ReplyMessage } from './reply-message';
import { UnexpectedRequest, type Script } from './script';
import type { ScriptedRequest } from './wire';

const MAX_REQUESTS = 1000;
const MAX_CHARS = 32 * 2 ** 20;
const MAX_PROBLEMS = 10;

/** What a test can ask afterwards: the requests, the tokens, and what went wrong. Its size is bounded. */
export class Transcript {
  readonly requests: ScriptedRequest[] = [];
  readonly usage = {
    input_tokens: 0,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: 0,
  };
  readonly #sizes: number[] = [];
  #chars = 0;
  readonly #problems: { text: string; cause: unknown }[] = [];
  #untold = 0;

  constructor(private readonly script: Script) {}

  addRequest(request: ScriptedRequest, chars: number): void {
    this.requests.push(request);
    this.#sizes.push(chars);
    this.#chars += chars;
    const alwaysKept = this.script.length + 1;
    while (
      this.requests.length > alwaysKept &&
      (this.requests.length > MAX_REQUESTS || this.#chars > MAX_CHARS)
    ) {
      this.requests.shift();
      this.#chars -= this.#sizes.shift()!;
    }
  }

  addReply({ usage }: ReplyMessage): void {
    for (const key of Object.keys(this.usage) as (keyof typeof this.usage)[])
      this.usage[key] += usage[key] ?? 0;
  }

  /** Returns the problem in words. */
  addProblem(requestNumber: number, cause: unknown): string {
    const text = `Request ${requestNumber} ${whatHappened(cause)}`;
    if (this.#problems.length < MAX_PROBLEMS) this.#problems.push({ text, cause });
    else this.#untold++;
    return text;
  }

  assertDone(): void {
    const lines = [
      ...this.#problems.map(({ text }) => text),
      this.#untold > 0 && `${this.#untold} more requests failed.`,
      this.script.leftOver,
    ].filter(Boolean);
    if (lines.length === 0) return;
    const message = ['The conversation did not follow the script.', ...lines].join('\n- ');
    throw new Error(message, this.#problems[0] && { cause: this.#problems[0].cause });
  }
}

function whatHappened(cause: unknown): string {
  if (cause instanceof Refusal) return `was refused with ${cause.status}: ${cause.message}`;
  if (cause instanceof UnexpectedRequest) return `was not expected: ${cause.message}`;
  return `made the script fail: ${String(cause)}`;
}
