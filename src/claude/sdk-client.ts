import { hasTracer } from '../domain/has-tracer';
import type { Request } from './build-request';
import { readEvents } from './read-events';
import { serializeRequest } from './serialize-request';

interface MessagesResource {
  create(params: never, options?: never): unknown;
}

/**
 * A client of Anthropic's SDK: `Anthropic`, or the one for Bedrock, Vertex or Foundry. Described by its shape, so
 * that any copy of the SDK fits.
 *
 * @example
 * const client: ClaudeClient = new Anthropic();
 */
export interface ClaudeClient {
  readonly messages: MessagesResource;
  readonly beta?: { readonly messages: MessagesResource };
}

/** All that toolgate reads of a real client. A hand-made wrapper may have none of it. */
interface SdkClient extends ClaudeClient {
  readonly middleware?: readonly unknown[];
  readonly streamIdleTimeout?: number | null;
  readonly openTelemetry?: {
    readonly tracerProvider?: unknown;
    readonly traces?: { readonly enabled?: boolean };
  };
  readonly _supportsMessageThreads?: boolean;
  readonly _genAIProviderName?: string;
}

interface SdkErrors {
  readonly APIError: new (status: undefined, body: unknown, message: undefined, headers: Headers) => Error;
  readonly APIConnectionError: new (options: { message?: string; cause?: unknown }) => Error;
  readonly APIConnectionTimeoutError: new (options: { message: string }) => Error;
}

interface Streaming {
  readonly create: (
    params: Request,
    options: { signal: AbortSignal | undefined; body?: string; headers?: Record<string, string> },
  ) => PromiseLike<AsyncIterable<unknown>> & { asResponse(): Promise<Response> };
}

/** Reads an accepted request's events to the end of the stream. */
export type EventSource = (onEvent: (event: unknown) => void) => Promise<void>;

const JSON_BODY = { 'content-type': 'application/json' };

export function supportsThreads(client: SdkClient): boolean {
  return client._supportsMessageThreads !== false;
}

/** Legacy Bedrock refuses it, and behind a wrapper there may be anything. */
export function takesTopLevelCacheMark(client: SdkClient): boolean {
  return client._genAIProviderName === 'anthropic';
}

/**
 * Sends a request through the user's client, and resolves once the API has accepted it.
 *
 * Whatever watches the client gets the request as an object and the reply through the SDK's own stream, as it
 * expects. With nothing watching, the response is read here, which takes far less CPU, and unless middleware wants
 * to see the body, the same `create` is handed it ready-made.
 */
export async function openStream(
  client: SdkClient,
  beta: boolean,
  request: Request,
  signal: AbortSignal | undefined,
): Promise<EventSource> {
  const resource = (beta ? client.beta?.messages : client.messages) as unknown as Streaming;
  if (isWatched(client, resource)) {
    const stream = await resource.create(request, { signal });
    return async (onEvent) => {
      for await (const event of stream) onEvent(event);
    };
  }
  const options = client.middleware?.length
    ? { signal }
    : { signal, body: serializeRequest(request), headers: JSON_BODY };
  return eventsOf(await resource.create(request, options).asResponse(), client, signal);
}

/** A tracer, a subclass (as each cloud's client is), or a wrapper around `create`. */
function isWatched(client: SdkClient, { create }: Streaming): boolean {
  if (!client.middleware || !Object.hasOwn(client.constructor, 'Messages')) return true;
  // A wrapper may change the parameters, which a ready-made body would undo. Only the SDK's own names the endpoint.
  if (!String(create).includes('/v1/messages')) return true;
  const { tracerProvider, traces } = client.openTelemetry ?? {};
  return traces?.enabled !== false && (tracerProvider != null || hasTracer());
}

/** Fails as the SDK's stream would, with the error classes of the client's own copy of the SDK. */
function eventsOf(response: Response, client: SdkClient, signal: AbortSignal | undefined): EventSource {
  const errors = client.constructor as unknown as SdkErrors;
  const idleMs = client.streamIdleTimeout;
  return (onEvent) =>
    readEvents(response, {
      signal,
      idleMs,
      onEvent,
      failed: (body) => new errors.APIError(undefined, body, undefined, response.headers),
      dropped: (cause) => new errors.APIConnectionError({ cause }),
      idle: () =>
        new errors.APIConnectionTimeoutError({
          message: `The stream was silent for ${idleMs} ms (the client's streamIdleTimeout).`,
        }),
    });
}
