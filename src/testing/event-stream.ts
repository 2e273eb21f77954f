import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from './api-error';
import type { StreamEvent } from './reply-events';
import type { FullReply } from './step';

/** Sends events as SSE, with the reply's pacing and fault. `onEnd` hears when no more will be sent, for any reason. */
export function eventStream(
  events: StreamEvent[],
  { delayMs = 0, fault, faultAfter = -2 }: FullReply,
  signal: AbortSignal,
  onEnd: (whole: boolean) => void,
): ReadableStream<Uint8Array> {
  const due = fault ? events.slice(0, faultAfter) : events;
  if (fault === 'error') due.push({ ...new ApiError(529).body });
  const ended = new AbortController();
  let sent = 0;
  let abort: () => void;
  const end = (): void => {
    if (ended.signal.aborted) return;
    signal.removeEventListener('abort', abort);
    ended.abort(null);
    onEnd(!fault && sent === due.length);
  };
  const waits = (at: number): boolean => delayMs > 0 && due[at]?.type === 'content_block_delta';

  return new ReadableStream<Uint8Array>(
    {
      start(controller) {
        abort = () => {
          controller.error(signal.reason);
          end();
        };
        if (signal.aborted) abort();
        else signal.addEventListener('abort', abort);
      },
      async pull(controller) {
        if (sent < due.length) {
          if (waits(sent)) await sleep(delayMs, undefined, { signal: ended.signal });
          let text = '';
          do {
            const event = due[sent++]!;
            text += `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
          } while (sent < due.length && !waits(sent));
          controller.enqueue(Buffer.from(text));
          // A client may send its next request on seeing `message_stop`, before it reads the stream's end.
          if (sent < due.length || fault) return;
        }
        if (fault === 'stall') return;
        if (fault === 'reset') controller.error(new TypeError('terminated'));
        else controller.close();
        end();
      },
      cancel: end,
    },
    // An error discards what is queued, so produce nothing before it is asked for.
    { highWaterMark: 0 },
  );
}
