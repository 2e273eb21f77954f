import { ApiError, Refusal } from './api-error';
import { PromptCache } from './prompt-cache';
import { readRequest } from './read-request';
import { referee } from './referee/referee';
import { checkShape } from './referee/shape';
import { replyMessage } from './reply-message';
import { replyResponse } from './reply-response';
import type { Script } from './script';
import { Threads, type ThreadTurn } from './threads';
import type { Transcript } from './transcript';
import { unlessAborted } from './unless-aborted';

/** One request's way: read it, fill in its thread, referee it, ask the script, and reply. */
export class MessagesEndpoint {
  readonly threads = new Threads();
  readonly #cache = new PromptCache();
  #count = 0;

  constructor(
    private readonly script: Script,
    private readonly transcript: Transcript,
    private readonly grammarLimit: number,
  ) {}

  readonly fetch: typeof fetch = async (input, init) => {
    const http = new Request(input, { ...init, signal: null });
    const signal = init?.signal ?? (input instanceof Request ? input : http).signal;
    signal.throwIfAborted();
    return unlessAborted(signal, this.#answer(http, signal));
  };

  async #answer(http: Request, signal: AbortSignal): Promise<Response> {
    const number = ++this.#count;
    let turn: ThreadTurn | undefined;
    try {
      const { sent, chars } = await readRequest(http);
      this.transcript.addRequest(sent, chars);
      checkShape(sent);
      turn = this.threads.open(sent, http.headers, chars);
      return await this.#reply(turn, signal);
    } catch (error) {
      turn?.release();
      // A lost thread or the hidden grammar limit is the API's doing, not a fault of the code under test.
      if (error instanceof ApiError && !(error instanceof Refusal)) return error.toResponse();
      const problem = this.transcript.addProblem(number, error);
      return (
        error instanceof Refusal ? error : new ApiError(400, `scriptedClaude: ${problem}`)
      ).toResponse();
    }
  }

  async #reply(turn: ThreadTurn, signal: AbortSignal): Promise<Response> {
    const { request } = turn;
    referee(request, this.grammarLimit);
    const cached = this.#cache.read(request);
    const step = await this.script.next(request);
    if ('error' in step) {
      const { status, message, details, headers } = step.error;
      turn.release();
      return new ApiError(status, message, details).toResponse(headers);
    }
    const message = replyMessage(step, request, cached.usage);
    cached.write();
    this.transcript.addReply(message);
    return replyResponse(message, step, {
      stream: request.stream === true,
      signal,
      onEnd: (whole) => turn.finish(whole ? message : undefined),
    });
  }
}
