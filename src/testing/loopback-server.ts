import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface LoopbackServer {
  /** The `baseURL` for an SDK client. */
  url: string;
  /** Also drops the requests that are still open. */
  close(): Promise<void>;
}

/** Serves a fetch function on a free port of 127.0.0.1. */
export async function loopbackServer(handle: typeof fetch): Promise<LoopbackServer> {
  const server = createServer((request, response) => {
    relay(handle, request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function relay(
  handle: typeof fetch,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  response.on('close', () => gone.abort());
  const body = await buffer(request);
  const answer = await handle(`http://127.0.0.1${request.url}`, {
    method: request.method,
    headers: request.headers as Record<string, string>,
    body: body.length > 0 ? body : undefined,
    signal: gone.signal,
  });
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
  // Each chunk is flushed before the next is asked for, so that a reset comes after what precedes it.
  for await (const chunk of answer.body ?? []) await new Promise((resolve) => response.write(chunk, resolve));
  response.end();
}
