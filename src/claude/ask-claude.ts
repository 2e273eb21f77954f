import { setTimeout as sleep } from 'node:timers/promises';
import type { Setup } from '../domain/setup';
import {
  isContainerGone,
  isPermanent,
  isSchemaFailure,
  isThreadLost,
  isThreadUnsupported,
} from './api-errors';
import { buildRequest, type ServerState, type Settings } from './build-request';
import { classifyReply, SCHEMA_FAILED } from './classify-reply';
import type { Reply, Turn } from './claude';
import { HistoryIndex } from './history-index';
import { ReplyDraft } from './reply-draft';
import { openStream, type ClaudeClient } from './sdk-client';

/** The longest pause before each further attempt at a stream that broke. */
const BACKOFF_MS = [200, 800];

export interface Connection extends Settings {
  readonly client: ClaudeClient;
  readonly beta: boolean;
  readonly threads: boolean;
  /** The setups that the API has said it can't hold in a thread. */
  readonly unthreadable: WeakSet<Setup>;
}

/** The attempt under way. */
interface Progress {
  draft: ReplyDraft | undefined;
}

export function askClaude(connection: Connection, turn: Turn): Promise<Reply> {
  const progress: Progress = { draft: undefined };
  const { signal } = turn;
  if (!signal) return attempts(connection, turn, undefined, progress);
  if (signal.aborted) return Promise.reject(signal.reason);

  // The SDK leaves a listener on the signal of a response that it did not read, so it gets one of its own. Nor does
  // the caller wait for a slow credential provider or middleware to notice.
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const abort = () => {
      controller.abort(signal.reason);
      reject(signal.reason);
      discard(progress, turn);
    };
    signal.addEventListener('abort', abort, { once: true });
    attempts(connection, turn, controller.signal, progress)
      .finally(() => signal.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}

async function attempts(
  connection: Connection,
  turn: Turn,
  signal: AbortSignal | undefined,
  progress: Progress,
): Promise<Reply> {
  let thread = threadUse(connection, turn);
  let { container } = turn;
  for (let retries = 0; ;) {
    const draft = (progress.draft = new ReplyDraft(turn));
    const backoffMs = BACKOFF_MS[retries];
    let accepted = false;
    try {
      const read = await openStream(
        connection.client,
        connection.beta,
        buildRequest(connection, turn, { thread, container }),
        signal,
      );
      accepted = true;
      try {
        await read(draft.add);
      } catch (error) {
        // A connection lost after the last event has lost nothing.
        if (!draft.ended) throw error;
      }
      const reply = classifyReply(draft, thread !== 'none');
      if (reply.stopReason !== SCHEMA_FAILED || backoffMs === undefined) {
        progress.draft = undefined;
        return reply;
      }
      discard(progress, turn);
      retries++;
    } catch (error) {
      signal?.throwIfAborted();
      if (isSchemaFailure(error) && backoffMs === undefined) {
        progress.draft = undefined;
        return { next: 'stop', stopReason: SCHEMA_FAILED, content: [], usage: draft.usage };
      }
      discard(progress, turn);
      if (thread === 'continue' && isThreadLost(error)) thread = 'create';
      else if (thread !== 'none' && isThreadUnsupported(error)) {
        connection.unthreadable.add(turn.setup);
        thread = 'none';
      } else if (container !== undefined && isContainerGone(error)) container = undefined;
      else if (isSchemaFailure(error)) retries++;
      // Until a request is accepted, retrying is the client's business.
      else if (!accepted || backoffMs === undefined || isPermanent(error)) throw error;
      else {
        await sleep(backoffMs * (1 - Math.random() / 2), undefined, { signal });
        retries++;
      }
    }
    // The server may have added the void reply to the thread.
    if (thread === 'continue') thread = 'create';
  }
}

function discard(progress: Progress, { listener }: Turn): void {
  const { draft } = progress;
  progress.draft = undefined;
  if (draft?.started) listener.discard(draft.usage);
}

function threadUse(
  { threads, unthreadable }: Connection,
  { setup, thread, messages }: Turn,
): ServerState['thread'] {
  if (!threads || unthreadable.has(setup)) return 'none';
  // Otherwise the thread has gone on with a reply that was not kept whole, or waits for a server tool.
  const current =
    thread &&
    messages.findLastIndex(({ role }) => role === 'assistant') === thread.length - 1 &&
    HistoryIndex.of(messages).lastInterruption < thread.length;
  return current ? 'continue' : 'create';
}
