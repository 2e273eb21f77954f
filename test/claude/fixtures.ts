import 'reflect-metadata';
import { Anthropic, type ClientOptions } from '@anthropic-ai/sdk';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import { Arg, memoryStore, Tool, ToolRunner, Verdict, Write, type ToolRunnerOptions } from 'toolgate';

export const actor = { id: 'u1' };

export class Shop {
  readonly refunds: string[] = [];

  @Tool({ description: 'Returns one order.' })
  getOrder(@Arg('id') id: string) {
    return { id };
  }

  @Tool({ description: 'Refunds one order.' })
  @Write()
  refund(@Arg('id') id: string) {
    this.refunds.push(id);
    return 'refunded';
  }
}

/** A runner whose every write is allowed, so that only the protocol stands between a reply and a refund. */
export function shopRunner(client: ToolRunnerOptions['client'], options: Partial<ToolRunnerOptions> = {}) {
  const shop = new Shop();
  const runner = new ToolRunner({
    name: 'shop',
    client,
    model: 'claude-opus-5-6',
    tools: [shop],
    store: memoryStore(),
    policy: () => Verdict.allow({ evenIfUntrusted: true }),
    ...options,
  });
  const run = (input: any = 'Hello', more: object = {}) => runner.run({ input, actor, ...more });
  const send = (id: string, input: any) => runner.send(id, { input, actor });
  return { runner, shop, run, send };
}

export function clientOn(fetch: any, options: ClientOptions = {}) {
  return new Anthropic({
    apiKey: 'dummy',
    baseURL: 'http://claude.invalid',
    maxRetries: 0,
    fetch,
    ...options,
  });
}

/** The ways that a request takes: written and read by toolgate, written by the SDK, and written and read by the SDK. */
export const PATHS: [string, ClientOptions][] = [
  ['a plain client', {}],
  ['a client with middleware', { middleware: [(request, next) => next(request)] }],
  ['a traced client', { openTelemetry: { tracerProvider: new BasicTracerProvider() } }],
];

export const start = (message: object = {}) => ({
  type: 'message_start',
  message: {
    id: 'msg_1',
    role: 'assistant',
    content: [],
    stop_reason: null,
    usage: { input_tokens: 10, output_tokens: 1 },
    ...message,
  },
});

export const block = (index: number, content_block: object, ...deltas: object[]) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

export const text = (index: number, ...parts: string[]) =>
  block(index, { type: 'text', text: '' }, ...parts.map((part) => ({ type: 'text_delta', text: part })));

export const thinking = (index: number, thought = 'Hm.') =>
  block(
    index,
    { type: 'thinking', thinking: '' },
    { type: 'thinking_delta', thinking: thought },
    { type: 'signature_delta', signature: 'sig' },
  );

export const refund = (index: number, id: string, ...parts: string[]) =>
  block(
    index,
    { type: 'tool_use', id, name: 'refund', input: {} },
    ...parts.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  );

export const end = (stop_reason: string | null, usage: object = { output_tokens: 5 }) => [
  { type: 'message_delta', delta: { stop_reason }, usage },
  { type: 'message_stop' },
];

export const DONE = [start(), ...text(0, 'Done.'), ...end('end_turn')];

export const sse = (events: any[]) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

export const eventResponse = (body: any) =>
  new Response(body, { headers: { 'content-type': 'text/event-stream' } });

/** Answers each request with the next list of events, exactly as given. */
export function rawClaude(replies: any[][], options: ClientOptions = {}) {
  const requests: any[] = [];
  const client = clientOn(async (_url: unknown, init: any) => {
    requests.push(JSON.parse(init.body));
    return eventResponse(sse(replies[requests.length - 1]!));
  }, options);
  return { client, requests };
}

/** Records what reaches the network. */
export function spyOn(fetch: typeof globalThis.fetch) {
  const sent: { url: string; headers: Headers; body: any }[] = [];
  const spy = (url: any, init: any) => {
    sent.push({ url: String(url), headers: new Headers(init.headers), body: JSON.parse(init.body) });
    return fetch(url, init);
  };
  return { sent, fetch: spy };
}

export const typesOf = (message: any) => message.content.map(({ type }: any) => type);
