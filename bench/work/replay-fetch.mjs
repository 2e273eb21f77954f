import { CALL_ID, chunkOf, eventsOf, messageOf, TURN_DIGITS } from './render-reply.mjs';

const CHUNKS_A_PULL = 64;
const MARKER = Buffer.from(CALL_ID);
const wire = Buffer.allocUnsafe(32 * 1024 * 1024);

/**
 * A fetch that plays replies rendered beforehand, one event a chunk. It encodes each request's body, as a real one
 * must, and finds the turn from the last call id in it, so any number of runs can share it.
 *
 * `waitFor(turn, event)` may give a promise, which holds that event back. An unstreamed reply asks with `message_stop`.
 */
export function replayFetch(replies, { stream = true, waitFor } = {}) {
  const rendered = replies.map((reply, turn) => {
    const message = messageOf(reply, turn);
    if (!stream)
      return { events: [{ type: 'message_stop' }], chunks: [Buffer.from(JSON.stringify(message))] };
    const events = eventsOf(message);
    return { events, chunks: events.map(chunkOf) };
  });
  const init = { headers: { 'content-type': stream ? 'text/event-stream' : 'application/json' } };

  return async (_url, { body }) => {
    const turn = turnOf(body);
    const { events, chunks } = rendered[turn];
    let sent = 0;
    const send = (controller, count) => {
      for (const end = Math.min(sent + count, chunks.length); sent < end;) controller.enqueue(chunks[sent++]);
      if (sent === chunks.length) controller.close();
    };
    const pull = waitFor
      ? (controller) => Promise.resolve(waitFor(turn, events[sent])).then(() => send(controller, 1))
      : (controller) => send(controller, CHUNKS_A_PULL);
    return new Response(new ReadableStream({ pull }), init);
  };
}

function turnOf(body) {
  const at = wire.subarray(0, wire.write(body)).lastIndexOf(MARKER);
  if (at < 0) return 0;
  return Number(wire.toString('latin1', at + MARKER.length, at + MARKER.length + TURN_DIGITS)) + 1;
}
