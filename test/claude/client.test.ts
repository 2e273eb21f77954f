import { getEventListeners } from 'node:events';
import { Readable } from 'node:stream';
import { Anthropic, betaRefusalFallbackMiddleware } from '@anthropic-ai/sdk';
import { trace } from '@opentelemetry/api';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { clientOn, DONE, eventResponse, PATHS, shopRunner, spyOn, sse } from './fixtures';

describe.each(PATHS)('%s', (_name, options) => {
  it('keeps its credentials and headers, fetched anew for each request', async () => {
    const { sent, fetch } = spyOn(scriptedClaude([toolCall('get_order', { id: 'A' }), 'Done.']).fetch);
    let keys = 0;
    await shopRunner(
      clientOn(fetch, {
        ...options,
        apiKey: async () => `key-${++keys}`,
        defaultHeaders: { 'x-team': 'erp' },
      }),
    ).run();
    expect(sent.map(({ headers }) => [headers.get('authorization'), headers.get('x-team')])).toEqual([
      ['Bearer key-1', 'erp'],
      ['Bearer key-2', 'erp'],
    ]);
  });

  it('keeps its retries, and toolgate adds none to them', async () => {
    const busy = { error: { status: 529, headers: { 'retry-after-ms': '1' } } };
    const claude = scriptedClaude([busy, 'Done.', busy, busy]);
    const { run } = shopRunner(clientOn(claude.fetch, { ...options, maxRetries: 1 }));
    expect((await run()).text).toBe('Done.');
    await expect(run()).rejects.toMatchObject({ cause: { status: 529 } });
    claude.assertDone();
  });

  it('keeps its idle timeout', async () => {
    const claude = scriptedClaude(() => ({ content: 'Do', fault: 'stall' }));
    const { run } = shopRunner(clientOn(claude.fetch, { ...options, streamIdleTimeout: 20 }));
    await expect(run()).rejects.toMatchObject({ cause: expect.any(Anthropic.APIConnectionTimeoutError) });
    expect(claude.requests).toHaveLength(3);
  });

  it('waits for a reply that outlasts the idle timeout but keeps coming', async () => {
    const claude = scriptedClaude([{ content: 'x'.repeat(40), chunkSize: 1, delayMs: 20 }]);
    expect(
      (await shopRunner(clientOn(claude.fetch, { ...options, streamIdleTimeout: 500 })).run()).text,
    ).toHaveLength(40);
  });

  it('asks again when a real connection is reset', async () => {
    const claude = scriptedClaude([{ content: 'Do', fault: 'reset' }, 'Done.']);
    const server = await claude.listen();
    try {
      expect((await shopRunner(clientOn(undefined, { ...options, baseURL: server.url })).run()).text).toBe(
        'Done.',
      );
    } finally {
      await server.close();
    }
  });

  it('reads a response whose body is a Node stream', async () => {
    const fetch = async () =>
      Object.defineProperty(eventResponse(null), 'body', { value: Readable.from([Buffer.from(sse(DONE))]) });
    expect((await shopRunner(clientOn(fetch, options)).run()).text).toBe('Done.');
  });

  it('drops the connection on an abort in mid-stream, and counts what was used', async () => {
    const claude = scriptedClaude([{ content: 'Do', fault: 'stall', usage: { input_tokens: 12 } }]);
    const controller = new AbortController();
    const fetch = jest.fn(claude.fetch);
    const onEvent = (event: any) => event.type === 'text' && controller.abort();
    const run = await shopRunner(clientOn(fetch, options)).run('Hello', {
      signal: controller.signal,
      onEvent,
    });
    expect(run).toMatchObject({ stopReason: 'aborted', messages: { length: 1 }, usage: { inputTokens: 12 } });
    expect(fetch.mock.calls[0]![1]!.signal!.aborted).toBe(true);
  });

  it('stops at once while credentials hang', async () => {
    const controller = new AbortController();
    const apiKey = () => new Promise<string>(() => controller.abort());
    const { run } = shopRunner(clientOn(scriptedClaude([]).fetch, { ...options, apiKey }));
    expect((await run('Hello', { signal: controller.signal })).stopReason).toBe('aborted');
  });

  it('leaves no listener on a long-lived signal', async () => {
    const { signal } = new AbortController();
    await shopRunner(clientOn(scriptedClaude(['Done.']).fetch, options)).run('Hello', { signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('what watches a client', () => {
  const redact = (value: unknown) => JSON.parse(JSON.stringify(value).replaceAll('secret', '***'));
  const settings = { apiKey: 'dummy', baseURL: 'http://claude.invalid' };

  it.each<[string, (fetch: any) => any]>([
    [
      'middleware',
      (fetch) =>
        clientOn(fetch, {
          middleware: [
            (request, next, { options }) => next({ ...request, body: JSON.stringify(redact(options!.body)) }),
          ],
        }),
    ],
    [
      'a wrapper around create',
      (fetch) => {
        const client = clientOn(fetch);
        const create = client.messages.create.bind(client.messages);
        client.messages.create = (async (params: any, options: any) =>
          create(redact(params), options)) as any;
        return client;
      },
    ],
    [
      'a subclass',
      (fetch) =>
        new (class extends Anthropic {
          override async prepareOptions(options: any) {
            options.body = { ...options.body, messages: redact(options.body.messages) };
          }
        })({ ...settings, fetch }),
    ],
  ])('%s sees the real body and can change it', async (_name, clientOf) => {
    const claude = scriptedClaude(['Done.']);
    await shopRunner(clientOf(claude.fetch), { cache: false }).run('My secret');
    expect(claude.requests[0]!.messages).toEqual([{ role: 'user', content: 'My ***' }]);
  });

  it("the SDK's own fallback middleware takes a refusal to another model", async () => {
    const stopDetails = { type: 'refusal', category: 'cyber', fallback_credit_token: 'credit' };
    const claude = scriptedClaude([{ content: [], stopReason: 'refusal', stopDetails }, 'Done.'], {
      thinking: false,
    });
    const client = clientOn(claude.fetch, {
      logLevel: 'off',
      middleware: [betaRefusalFallbackMiddleware([{ model: 'claude-opus-4-8' }])],
    });
    expect((await shopRunner(client, { request: { betas: [] } }).run()).text).toBe('Done.');
    expect(claude.requests.map(({ model }) => model)).toEqual(['claude-opus-5-6', 'claude-opus-4-8']);
  });

  it.each(["the client's own", 'the global'])(
    "%s tracer gets the SDK's span with the response in it",
    async (whose) => {
      const exporter = new InMemorySpanExporter();
      const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
      const claude = scriptedClaude([{ content: 'Done.', usage: { output_tokens: 77 } }]);
      const { run } = shopRunner(
        clientOn(claude.fetch, { openTelemetry: whose === 'the global' ? {} : { tracerProvider } }),
      );
      if (whose === 'the global') trace.setGlobalTracerProvider(tracerProvider);
      try {
        await run();
      } finally {
        trace.disable();
      }
      const spans = exporter
        .getFinishedSpans()
        .filter(({ instrumentationScope }) => instrumentationScope.name.includes('anthropic'));
      expect(spans.map(({ attributes }) => attributes)).toMatchObject([
        {
          'gen_ai.request.model': 'claude-opus-5-6',
          'gen_ai.usage.output_tokens': 77,
          'gen_ai.response.id': expect.stringMatching(/^msg/),
        },
      ]);
    },
  );

  it('with nothing watching, the SDK is handed the body ready-made', async () => {
    const client = clientOn(scriptedClaude(['Done.']).fetch);
    const post = jest.spyOn(client, 'post');
    await shopRunner(client).run();
    expect(post.mock.calls[0]![1]).toMatchObject({ body: expect.any(String) });
  });
});
