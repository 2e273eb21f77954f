import { ApiError } from './api-error';
import { eventStream } from './event-stream';
import { replyEvents } from './reply-events';
import type { ReplyMessage } from './reply-message';
import type { FullReply } from './step';
import { uniqueId } from './unique-id';

export interface Delivery {
  stream: boolean;
  signal: AbortSignal;
  /** Hears when no more will be sent, and whether all was. */
  onEnd(this: void, whole: boolean): void;
}

/** The HTTP response that carries a message, streamed or not, with its step's pacing and fault. */
export function replyResponse(
  message: ReplyMessage,
  reply: FullReply,
  { stream, signal, onEnd }: Delivery,
): Response {
  const respond = (type: string, body: string | ReadableStream<Uint8Array>): Response =>
    new Response(body, { headers: { 'content-type': type, 'request-id': uniqueId('req') } });
  if (stream) {
    const events = replyEvents(message, reply.chunkSize ?? 64);
    return respond('text/event-stream; charset=utf-8', eventStream(events, reply, signal, onEnd));
  }
  if (!reply.fault) {
    onEnd(true);
    return respond('application/json', JSON.stringify(message));
  }
  if (reply.fault !== 'error') return respond('application/json', eventStream([], reply, signal, onEnd));
  onEnd(false);
  return new ApiError(529).toResponse();
}
