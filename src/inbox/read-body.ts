import type { IncomingMessage } from 'node:http';
import { Refusal } from './refusal';

const MAX_BYTES = 16 * 1024;

export type Params = Readonly<Record<string, unknown>>;

/** The JSON object that was posted, whether or not the app's body parser got to it first. */
export async function readBody(request: IncomingMessage & { body?: unknown }): Promise<Params> {
  // No HTML form can send this type.
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new Refusal(415, 'Send the body as application/json.');
  }
  checkSize(Number(request.headers['content-length'] ?? 0));
  const given = request.readableEnded ? request.body : await receive(request);
  const text =
    typeof given === 'string' || Buffer.isBuffer(given) ? given.toString() : JSON.stringify(given ?? null);
  checkSize(Buffer.byteLength(text));

  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new Refusal(400, 'The body is not valid JSON.');
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw new Refusal(400, 'The body must be a JSON object.');
  }
  return body as Params;
}

async function receive(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Destroying the request would take the socket with it, and the refusal would never arrive.
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) break;
    }
  } catch {
    throw new Refusal(400, 'The body was cut off.');
  }
  request.resume();
  return Buffer.concat(chunks);
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new Refusal(413, `The body is larger than ${MAX_BYTES / 1024} KB.`);
}
