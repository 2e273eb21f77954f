import Anthropic from '@anthropic-ai/sdk';
import { scriptedClaude, toolCall, type ScriptedStep } from 'toolgate/testing';
import { ask, params, post } from './requests';

describe.each(['fetch', 'loopback'])('over %s', (transport) => {
  let close: (() => Promise<void>) | undefined;
  afterEach(() => close?.());

  async function clientFor(...steps: ScriptedStep[]): Promise<Anthropic> {
    const claude = scriptedClaude(steps);
    if (transport === 'fetch') return claude.client;
    const server = await claude.listen();
    close = server.close;
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    return claude.client.withOptions({ baseURL: server.url, fetch });
  }

  async function hear(step: ScriptedStep, onEvent?: (event: any, abort: () => void) => void) {
    const stream: any = await (await clientFor(step)).messages.create(params({ stream: true }));
    const events: any[] = [];
    let error: any;
    try {
      for await (const event of stream) {
        events.push(event);
        onEvent?.(event, () => stream.controller.abort());
      }
    } catch (thrown) {
      error = thrown;
    }
    return { events, last: events.at(-1)?.type, error };
  }

  test('the SDK assembles from the stream what a plain request returns', async () => {
    const citation = { type: 'char_location', cited_text: 'x' };
    const step = {
      content: [
        { type: 'compaction', content: 'Summary', encrypted_content: 'e' },
        { type: 'thinking', thinking: 'Let me see.' },
        { type: 'text', text: 'Grüße 😀\n\ndata: x', citations: [citation] },
        { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'q' } },
        { type: 'web_search_tool_result', content: [] },
        toolCall('t', { deep: [{ a: '😀' }] }, 'a'),
        toolCall('u', {}, 'b'),
      ],
      container: 'c',
      chunkSize: 3,
    };
    const client = await clientFor(step, step);
    const plain: any = await client.beta.messages.create(params());
    const streamed = await client.beta.messages.stream(params()).finalMessage();
    expect(streamed.content).toEqual(plain.content);
    expect(plain.content[4].tool_use_id).toBe('s');
    expect(streamed).toMatchObject({ stop_reason: 'tool_use', usage: plain.usage, container: { id: 'c' } });
  });

  test('deltas have the chosen size and hold whole characters', async () => {
    const { events } = await hear({ content: 'a😀bcd', chunkSize: 2 });
    expect(events.flatMap((event) => event.delta?.text ?? [])).toEqual(['a😀', 'bc', 'd']);
  });

  test('a call can stream broken JSON', async () => {
    const { events } = await hear({
      content: { ...toolCall('t'), partial_json: '{"a":' },
      stopReason: 'max_tokens',
    });
    expect(events.map((event) => event.delta?.partial_json ?? '').join('')).toBe('{"a":');
  });

  test('the stop reason travels with its details', async () => {
    const stopDetails = { type: 'refusal', category: 'cyber', explanation: 'No' };
    const client = await clientFor(
      { content: [], stopReason: 'refusal', stopDetails },
      { content: 'x', stopReason: 'stop_sequence', stopSequence: 'END', usage: { output_tokens: 7 } },
    );
    const next = () => client.messages.stream(params()).finalMessage();
    expect(await next()).toMatchObject({ stop_reason: 'refusal', stop_details: stopDetails });
    expect(await next()).toMatchObject({
      stop_reason: 'stop_sequence',
      stop_sequence: 'END',
      usage: { output_tokens: 7 },
    });
  });

  test('a cut stream ends silently before its stop reason, or where it is told', async () => {
    expect(await hear({ content: 'x', fault: 'cut' })).toMatchObject({
      last: 'content_block_stop',
      error: undefined,
    });
    await close?.();
    expect((await hear({ content: 'x', fault: 'cut', faultAfter: 1 })).events).toHaveLength(1);
  });

  test('a reset stream throws', async () => {
    const { last, error } = await hear({ content: 'x', fault: 'reset' });
    expect(last).toBe('content_block_stop');
    expect(error).toBeInstanceOf(Anthropic.APIConnectionError);
  });

  test('an error event throws with no status', async () => {
    const { last, error } = await hear({ content: 'x', fault: 'error' });
    expect(last).toBe('content_block_stop');
    expect(error).toMatchObject({ status: undefined, type: 'overloaded_error' });
  });

  test("a stalled stream meets the SDK's idle timeout", async () => {
    const client = (await clientFor({ content: 'x', fault: 'stall' })).withOptions({ streamIdleTimeout: 30 });
    await expect(client.messages.stream(params()).finalMessage()).rejects.toThrow(/idle|timed out/i);
  });

  test('a paced stream waits before each delta, and an abort ends the wait', async () => {
    const { last } = await hear({ content: 'x', delayMs: 600_000 }, (event, abort) => {
      if (event.type === 'content_block_start') setTimeout(abort, 20);
    });
    expect(last).toBe('content_block_start');
    await close?.();
    expect((await hear({ content: 'abc', chunkSize: 1, delayMs: 1 })).last).toBe('message_stop');
  });

  test('an abort does not wait for the script', async () => {
    const abort = new AbortController();
    const client = await clientFor(() => new Promise(() => abort.abort()));
    await expect(client.messages.create(params(), { signal: abort.signal })).rejects.toBeInstanceOf(
      Anthropic.APIUserAbortError,
    );
  });

  test.each(['cut', 'reset', 'error'] as const)('the fault "%s" fails a plain request too', async (fault) => {
    await expect((await clientFor({ content: 'x', fault })).messages.create(params())).rejects.toThrow(
      /JSON|Connection error|529/,
    );
  });
});

test('a request that is already aborted uses no step', async () => {
  const claude = scriptedClaude(['x']);
  await expect(post(claude, params(), { signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
  await ask(claude);
  claude.assertDone();
});

test('closing the server ends a stalled response', async () => {
  const server = await scriptedClaude([{ content: 'x', fault: 'stall' }]).listen();
  const response = await fetch(`${server.url}/v1/messages`, {
    method: 'POST',
    body: JSON.stringify(params({ stream: true })),
  });
  await server.close();
  await expect(response.text()).rejects.toThrow('terminated');
});
