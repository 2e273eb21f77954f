import { ApiError, refuse } from './api-error';
import { Recent } from './recent';
import type { ReplyMessage } from './reply-message';
import { blocksOf, innerBlocks, isBlank, isThinking, type ScriptedBlock, type ScriptedRequest } from './wire';

/** One request's dealings with its thread. */
export interface ThreadTurn {
  /** The request as if it had been sent with no thread. */
  request: ScriptedRequest;
  /** No reply began, so the thread can be continued from where it was. */
  release(): void;
  /** A reply has ended; it is given if it was sent whole. */
  finish(reply?: ReplyMessage): void;
}

interface Held extends Pick<ScriptedRequest, 'system' | 'tools' | 'messages'> {
  chars: number;
  heldAt: number;
  inFlight: boolean;
}

const BETA = 'message-threads-2026-08-12';
const LIFE_MS = 5 * 60_000;
const MAX_CHARS = 64 * 2 ** 20;
const ENTRY_CHARS = 500;

/** Conversations held on the server, each under the id of its latest reply. */
export class Threads {
  readonly #held = new Recent<Held | 'continued'>(MAX_CHARS);

  expire(): void {
    this.#held.clear();
  }

  open(sent: ScriptedRequest, headers: Headers, sentChars: number): ThreadTurn {
    const { thread } = sent;
    if (!thread) return { request: sent, release() {}, finish() {} };
    if (!headers.get('anthropic-beta')?.includes(BETA)) {
      refuse(
        `thread: Extra inputs are not permitted without the \`${BETA}\` value in the anthropic-beta header`,
      );
    }
    if (thread.type === 'create') {
      return { request: sent, release() {}, finish: (reply) => this.#hold(sent, reply, sentChars) };
    }
    const id = thread.previous_message_id;
    if (thread.type !== 'continue' || typeof id !== 'string') {
      refuse("thread: Input should be of type 'create', or of type 'continue' with a previous_message_id");
    }
    for (const field of ['system', 'tools']) {
      if (sent[field] != null)
        refuse(`${field}: Cannot be sent when continuing a thread, which holds its own`);
    }
    const held = this.#claim(id);
    const { system, tools } = held;
    const request = { ...sent, system, tools, messages: [...held.messages, ...sent.messages] };
    return {
      request,
      release: () => (held.inFlight = false),
      finish: (reply) => {
        if (this.#held.get(id)) this.#held.set(id, 'continued', ENTRY_CHARS);
        this.#hold(request, reply, held.chars + sentChars);
      },
    };
  }

  #claim(id: string): Held {
    const held = this.#held.get(id);
    if (held === 'continued')
      throw threadError(400, 'thread_already_continued', `${id} has already been continued`);
    if (!held || Date.now() - held.heldAt >= LIFE_MS) {
      throw threadError(404, 'thread_not_found', `No thread state was found for ${id}`);
    }
    if (held.inFlight) throw threadError(400, 'thread_continue_in_flight', `${id} is being continued`);
    held.inFlight = true;
    return held;
  }

  #hold({ system, tools, messages }: ScriptedRequest, reply: ReplyMessage | undefined, chars: number): void {
    if (!reply || reply.stop_reason === 'refusal') return;
    // A message's cache marks count only in the request that sends it.
    const history = messages.map((message) =>
      typeof message.content === 'string' ? message : { ...message, content: message.content.map(unmarked) },
    );
    // The server does not refuse its own reply, so keep the part that the referee would accept.
    const content = reply.content.filter((block) => !isBlank(block));
    content.length = content.findLastIndex((block) => !isThinking(block)) + 1;
    if (content.length > 0) history.push({ role: 'assistant', content });
    chars += JSON.stringify(content).length;
    const held = { system, tools, messages: history, chars, heldAt: Date.now(), inFlight: false };
    this.#held.set(reply.id, held, chars + ENTRY_CHARS);
  }
}

function unmarked(marked: ScriptedBlock): ScriptedBlock {
  const { cache_control: _mark, ...block } = marked;
  const hasMarkInside = innerBlocks(block).some((inner) => inner.cache_control);
  return hasMarkInside ? { ...block, content: blocksOf(block.content).map(unmarked) } : block;
}

function threadError(status: number, code: string, message: string): ApiError {
  return new ApiError(status, `thread.previous_message_id: ${message}.`, { error_code: code });
}
