import Anthropic from '@anthropic-ai/sdk';
import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';
import { ask, assistant, params, post, result, user } from './requests';

test('steps answer in order, and a function sees the results', async () => {
  const claude = scriptedClaude([
    ['Looking.', toolCall('order', { n: 1 }), toolCall('stock', {}, 'mine')],
    async (request) => JSON.stringify(lastResults(request)),
  ]);
  const first = await ask(claude);
  expect(first).toMatchObject({ stop_reason: 'tool_use', model: 'claude-opus-5-6' });
  const id = first.content[2].id;
  const failure = [
    { type: 'text', text: 'No' },
    { type: 'text', text: 'stock' },
  ];
  const messages = [
    user('Hi'),
    assistant(...first.content),
    user(
      result(id, { content: '{"ok":true}' }),
      result('mine', { content: failure, is_error: true }),
      'And?',
    ),
  ];
  const second = await ask(claude, { messages });

  expect(second.stop_reason).toBe('end_turn');
  expect(JSON.parse(second.content[1].text)).toEqual([
    { id, tool: 'order', isError: false, text: '{"ok":true}', json: { ok: true } },
    { id: 'mine', tool: 'stock', isError: true, text: 'No\nstock' },
  ]);
  expect(lastResults({ messages: [...messages, assistant('Done'), user('More')] })).toEqual([]);
  expect(claude.requests).toEqual([params(), params({ messages })]);
  claude.assertDone();
});

test('one toolCall gets a new id each time that it is sent', async () => {
  const call = toolCall('t');
  const replies = await Promise.all([1, 2].map(() => ask(scriptedClaude([call]))));
  expect(new Set(replies.map((reply) => reply.content[1].id)).size).toBe(2);
});

test("an error step reaches the caller as the SDK's error, and is no fault", async () => {
  const claude = scriptedClaude([
    { error: { status: 429 } },
    { error: { status: 400, message: 'No', details: { error_code: 'x' } } },
  ]);
  await expect(ask(claude)).rejects.toBeInstanceOf(Anthropic.RateLimitError);
  await expect(ask(claude)).rejects.toMatchObject({ status: 400, apiMessage: 'No', errorCode: 'x' });
  claude.assertDone();
});

describe('assertDone', () => {
  test('names the unused steps', async () => {
    const claude = scriptedClaude(['a', 'b', 'c']);
    await ask(claude);
    expect(claude.assertDone).toThrow('Steps 2 to 3 were never requested. Step 2 is "b"');
  });

  test('names an unexpected request, which even a retrying client sends once', async () => {
    const claude = scriptedClaude([{ error: { status: 529, headers: { 'retry-after-ms': '1' } } }]);
    await expect(ask(claude, {}, { maxRetries: 5 })).rejects.toThrow('Request 2 was not expected');
    expect(claude.requests).toHaveLength(2);
    expect(claude.assertDone).toThrow(/the script has no step 2.*"Hi"/);
  });

  test('carries what a script function threw', async () => {
    const cause = new Error('Wrong order');
    const claude = scriptedClaude(() => Promise.reject(cause));
    await expect(ask(claude)).rejects.toThrow('Wrong order');
    expect(claude.assertDone).toThrow(
      expect.objectContaining({ cause, message: expect.stringContaining('Wrong order') }),
    );
  });

  test.each<[any, string]>([
    [() => undefined, 'but got undefined'],
    [{ text: 'x' }, 'but got {"text":"x"}'],
    [{ content: 'x', stop_reason: 'refusal' }, 'no field "stop_reason"'],
    [{ content: 'x', fault: 'hang' }, 'fault must be one of'],
    [{ content: 'x', chunkSize: 0 }, 'at least 1'],
    [{ error: { message: 'x' } }, 'needs a status'],
  ])('explains the bad step %j', async (step, words) => {
    const claude = scriptedClaude([step]);
    await expect(ask(claude)).rejects.toThrow(words);
    expect(claude.assertDone).toThrow(words);
  });

  test('names an endpoint that is not scripted', async () => {
    const claude = scriptedClaude([]);
    await expect(claude.client.models.list()).rejects.toMatchObject({ status: 404 });
    expect(claude.assertDone).toThrow('not GET /v1/models');
  });
});

test('a script that is neither list nor function is an error at once', () => {
  expect(() => scriptedClaude('Hello' as any)).toThrow('takes a list of steps');
});

describe('memory', () => {
  test('a function script keeps the latest 1,000 requests and the first ten problems', async () => {
    const claude = scriptedClaude(() => 'x');
    for (let n = 1; n <= 1005; n++) await post(claude, { n });
    expect(claude.requests.map(({ n }) => n)).toEqual(Array.from({ length: 1000 }, (_, at) => at + 6));
    expect(claude.assertDone).toThrow(/Request 10 .*\n- 995 more requests failed/);
  });

  test('large requests push out older ones, except under a list, which keeps one for each step', async () => {
    const kept = async (script: any) => {
      const claude = scriptedClaude(script, { thinking: false });
      for (let n = 0; n < 3; n++) await post(claude, params({ metadata: { pad: 'x'.repeat(12_000_000) } }));
      return claude.requests.length;
    };
    expect([await kept(() => 'x'), await kept(['a', 'b', 'c'])]).toEqual([2, 3]);
  });
});

test('the client takes nothing from the environment', async () => {
  const env = jest.replaceProperty(process, 'env', {
    ANTHROPIC_API_KEY: 'from-env',
    ANTHROPIC_AUTH_TOKEN: 'from-env',
    ANTHROPIC_BASE_URL: 'http://from-env.invalid',
    ANTHROPIC_PROFILE: 'from-env',
    ANTHROPIC_CUSTOM_HEADERS: 'x-extra: from-env',
    ANTHROPIC_WEBHOOK_SIGNING_KEY: 'from-env',
    ANTHROPIC_LOG: 'debug',
    ANTHROPIC_OPEN_TELEMETRY: 'false',
  });
  try {
    const { client } = scriptedClaude([]);
    const sent = async (from: Anthropic) => {
      const { url, req } = await from.buildRequest({ method: 'post', path: '/v1/messages' });
      return JSON.stringify([url, [...req.headers], from.webhookKey]);
    };
    expect(await sent(new Anthropic({ apiKey: 'x', logLevel: 'off' }))).toContain('from-env');
    expect(await sent(client)).not.toContain('from-env');
    expect(client).toMatchObject({
      logLevel: 'warn',
      maxRetries: 0,
      openTelemetry: { traces: { enabled: true } },
    });
  } finally {
    env.restore();
  }
});

test("Vertex's path supplies the model", async () => {
  const url =
    'http://scripted-claude.invalid/v1/projects/p/publishers/anthropic/models/claude-opus-5-6:rawPredict';
  const response = await scriptedClaude(['x']).fetch(
    new Request(url, { method: 'POST', body: JSON.stringify(params({ model: undefined })) }),
  );
  expect(await response.json()).toMatchObject({ model: 'claude-opus-5-6' });
});

it('refuses an option that it does not have', () => {
  expect(() => scriptedClaude(['Done.'], { delay: 5 } as object)).toThrow(/no option "delay".*delayMs/);
});
