import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { parseEvent } from './parse-event';

export interface EventReading {
  readonly signal: AbortSignal | undefined;
  /** The longest silence to wait through. */
  readonly idleMs: number | null | undefined;
  readonly onEvent: (event: unknown) => void;
  /** The errors for an `error` event, a lost connection and a silent one. */
  readonly failed: (body: unknown) => Error;
  readonly dropped: (cause: unknown) => Error;
  readonly idle: () => Error;
}

/** Reads a response's server-sent events as JSON, with one timer for the stream and no promise for an event. */
export async function readEvents({ body }: Response, reading: EventReading): Promise<void> {
  if (!body) return;
  const { signal, idleMs, onEvent } = reading;
  // node-fetch, a common way to add a proxy, gives a Node stream.
  const reader = (typeof body.getReader === 'function' ? body : webStream(body)).getReader();
  const decoder = new StringDecoder();
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === 'error') throw reading.failed(parsedOrText(data));
      if (event !== undefined && event !== 'ping' && data !== '') onEvent(parseEvent(data));
    },
  });

  let silent = false;
  const cancel = () => void reader.cancel().catch(() => {});
  const giveUp = () => {
    silent = true;
    cancel();
  };
  const timer = idleMs == null ? undefined : setTimeout(giveUp, idleMs);
  signal?.addEventListener('abort', cancel);
  try {
    signal?.throwIfAborted();
    for (;;) {
      let chunk;
      try {
        chunk = await reader.read();
      } catch (error) {
        throw reading.dropped(error);
      }
      if (chunk.done) break;
      timer?.refresh();
      parser.feed(decoder.write(chunk.value));
    }
    if (silent) throw reading.idle();
  } catch (error) {
    cancel();
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  }
}

function webStream(chunks: AsyncIterable<Uint8Array>): ReadableStream<Uint8Array> {
  return (ReadableStream as unknown as { from(source: unknown): ReadableStream<Uint8Array> }).from(chunks);
}

function parsedOrText(data: string): unknown {
  try {
    return JSON.parse(data);
  } catch {
    return data;
  }
}
