import {
  block,
  clientOn,
  DONE,
  end,
  eventResponse,
  PATHS,
  rawClaude,
  refund,
  shopRunner,
  sse,
  start,
  text,
  thinking,
  typesOf,
} from './fixtures';

const GOOD = [start(), ...refund(0, 'good', '{"id":', '"B"}'), ...end('tool_use')];
const WHOLE_CALL = refund(0, 'bad', '{"id":"A"}');
const error = (type: string) => ({ type: 'error', error: { type, message: 'It broke.' } });

describe.each(PATHS)('a stream through %s', (_name, options) => {
  const play = async (...replies: any[][]) => {
    const claude = rawClaude(replies, options);
    const { run, shop } = shopRunner(claude.client);
    const events: any[] = [];
    const result = await run('Hello', { onEvent: (event: any) => events.push(event) }).catch(
      (thrown) => thrown,
    );
    return { result, events, refunds: shop.refunds, requests: claude.requests };
  };

  it('joins text, thinking and citations, and passes over pings and unknown events', async () => {
    const citation = { type: 'char_location', cited_text: 'x' };
    const { result, events } = await play([
      start(),
      { type: 'ping' },
      ...thinking(0),
      { type: 'news', index: 9 },
      ...block(
        1,
        { type: 'text', text: '' },
        { type: 'citations_delta', citation },
        { type: 'text_delta', text: 'Hi' },
        { type: 'news_delta' },
      ),
      ...text(2, ' '),
      ...text(3, 'the', 're'),
      ...end('end_turn'),
    ]);
    expect(result.messages[1].content).toEqual([
      { type: 'thinking', thinking: 'Hm.', signature: 'sig' },
      { type: 'text', text: 'Hi ', citations: [citation] },
      { type: 'text', text: 'there' },
    ]);
    expect(events.filter((event) => 'text' in event).map((event) => `${event.type}:${event.text}`)).toEqual([
      'thinking:Hm.',
      'text:Hi',
      'text: ',
      'text:the',
      'text:re',
    ]);
  });

  it('reads characters and lines that are split between chunks', async () => {
    const bytes = Buffer.from(
      sse([start(), ...text(0, 'Grüße 🙂'), ...end('end_turn')]).replaceAll('\n', '\r\n'),
    );
    const body = () => (ReadableStream as any).from([...bytes].map((byte) => Uint8Array.of(byte)));
    const { run } = shopRunner(clientOn(async () => eventResponse(body()), options));
    expect((await run()).text).toBe('Grüße 🙂');
  });

  it('takes input from the start of a block when the deltas are empty', async () => {
    const call = { type: 'tool_use', id: 'a', name: 'refund', input: { id: 'A' } };
    const { refunds } = await play(
      [start(), ...block(0, call, { type: 'input_json_delta', partial_json: '' }), ...end('tool_use')],
      DONE,
    );
    expect(refunds).toEqual(['A']);
  });

  it('takes a whole reply from message_start, container included', async () => {
    const content = [{ type: 'tool_use', id: 'a', name: 'refund', input: { id: 'A' } }];
    const whole = start({ content, stop_reason: 'tool_use', container: { id: 'box' } });
    const { refunds, requests } = await play([whole, { type: 'message_stop' }], DONE);
    expect(refunds).toEqual(['A']);
    expect(requests[1].container).toBe('box');
  });

  it('counts the latest totals once, and a compaction on top', async () => {
    const usage = {
      input_tokens: 61,
      output_tokens: 7,
      cache_read_input_tokens: null,
      cache_creation_input_tokens: 3,
      iterations: [
        { type: 'compaction', input_tokens: 1000, output_tokens: 100 },
        { type: 'message', input_tokens: 61, output_tokens: 7 },
      ],
    };
    const { result } = await play([
      start({ usage: { input_tokens: 43, output_tokens: 1, cache_read_input_tokens: 9 } }),
      ...text(0, 'Hi'),
      ...end('end_turn', usage),
    ]);
    expect(result.usage).toEqual({
      inputTokens: 1061,
      outputTokens: 107,
      cacheReadTokens: 9,
      cacheWriteTokens: 3,
    });
  });

  it('sends a compaction back as it came', async () => {
    const delta = { type: 'compaction_delta', content: 'So far...', encrypted_content: 'e' };
    const { requests } = await play(
      [start(), ...block(0, { type: 'compaction', content: null }, delta), ...end('compaction')],
      DONE,
    );
    expect(requests[1].messages[1].content).toEqual([{ ...delta, type: 'compaction' }]);
  });

  it('mends lone surrogates, but not a pair that is split between deltas', async () => {
    const { result, refunds } = await play(
      [
        start(),
        ...text(0, 'a\ud83d', '\ude42\ud800'),
        ...refund(1, 'a', '{"id":"\\udc00"}'),
        ...end('tool_use'),
      ],
      DONE,
    );
    expect(result.messages[1].content[0].text).toBe('a🙂\ufffd');
    expect(refunds).toEqual(['\ufffd']);
  });

  it('runs only the calls of the model that took over after a fallback', async () => {
    const [opened, delta] = refund(3, 'b', '{"id":');
    const { result, refunds } = await play(
      [
        start(),
        ...thinking(0),
        ...text(1, 'I will'),
        ...refund(2, 'a', '{"id":"A"}'),
        opened,
        delta,
        { type: 'content_block_stop', index: 3, incomplete: true },
        ...block(3, { type: 'fallback' }),
        ...thinking(4),
        ...refund(5, 'c', '{"id":"C"}'),
        ...end('tool_use'),
      ],
      DONE,
    );
    expect(typesOf(result.messages[1])).toEqual(['text', 'fallback', 'thinking', 'tool_use']);
    expect(refunds).toEqual(['C']);
  });

  it.each<[string, any[]]>([
    ['no message_stop', [start(), ...WHOLE_CALL, end('tool_use')[0]]],
    ['an error event', [start(), ...WHOLE_CALL, error('overloaded_error')]],
    [
      'a second message_start',
      [start(), ...WHOLE_CALL.slice(0, 2), start(), ...WHOLE_CALL, ...end('tool_use')],
    ],
    ['a second whole reply', [start(), ...WHOLE_CALL, ...end('tool_use'), ...DONE]],
    ['tool_use with no call', [start(), ...text(0, 'Refunding.'), ...end('tool_use')]],
    ['one id twice', [start(), ...WHOLE_CALL, ...refund(1, 'bad', '{"id":"C"}'), ...end('tool_use')]],
    ['input that is not JSON', [start(), ...WHOLE_CALL, ...refund(1, 'b', '{"id":"C'), ...end('tool_use')]],
    ['input that is not an object', [start(), ...refund(0, 'b', '["A"]'), ...end('tool_use')]],
    [
      'runaway nesting',
      [start(), ...refund(0, 'b', `{"id":${'['.repeat(50_000)}${']'.repeat(50_000)}}`), ...end('tool_use')],
    ],
    ['a call that never closes', [start(), ...WHOLE_CALL.slice(0, 2), ...end('tool_use')]],
    ['a delta after its block closed', [start(), ...WHOLE_CALL, WHOLE_CALL[1], ...end('tool_use')]],
    ['schema_enforcement_failed', [start(), ...WHOLE_CALL, ...end('schema_enforcement_failed')]],
  ])('discards a reply with %s, and asks again', async (_fault, broken) => {
    const { result, events, refunds, requests } = await play(broken, GOOD, DONE);
    expect(refunds).toEqual(['B']);
    expect(requests[1]).toEqual(requests[0]);
    expect(events.filter(({ type }) => type === 'discard')).toHaveLength(1);
    expect(result).toMatchObject({ status: 'completed', usage: { inputTokens: 30 } });
  });

  it('does not run a call again whose id the history already has', async () => {
    const { refunds, requests } = await play(GOOD, GOOD, DONE);
    expect(refunds).toEqual(['B']);
    expect(requests).toHaveLength(3);
  });

  it("fails with the API's error after three attempts", async () => {
    const broken = [start(), error('overloaded_error')];
    const { result, requests } = await play(broken, broken, broken);
    expect(result.name).toBe('RunFailedError');
    expect(result.cause).toMatchObject({ name: 'APIError', type: 'overloaded_error' });
    expect(requests).toHaveLength(3);
  });

  it('does not ask again when the request itself is at fault', async () => {
    const { result, requests } = await play([error('invalid_request_error')]);
    expect(result.cause.type).toBe('invalid_request_error');
    expect(requests).toHaveLength(1);
  });

  it('stops once the output has missed its schema three times', async () => {
    const missed = [start(), ...WHOLE_CALL, ...end('schema_enforcement_failed')];
    const { result, refunds } = await play(missed, missed, missed);
    expect(result).toMatchObject({
      status: 'stopped',
      stopReason: 'schema_enforcement_failed',
      usage: { inputTokens: 30 },
    });
    expect(result.messages).toHaveLength(1);
    expect(refunds).toEqual([]);
  });

  it('keeps the text of a reply that was cut inside a call, without asking again', async () => {
    const { result, refunds } = await play([
      start(),
      ...text(0, 'Refunding'),
      ...refund(1, 'a', '{"id":"A'),
      ...end('max_tokens'),
    ]);
    expect(result).toMatchObject({ status: 'stopped', stopReason: 'max_tokens', text: 'Refunding' });
    expect(refunds).toEqual([]);
  });

  it('keeps a reply whose connection is lost after its last event', async () => {
    async function* body() {
      yield Buffer.from(sse(DONE));
      throw new TypeError('terminated');
    }
    const fetch = jest.fn(async () => eventResponse((ReadableStream as any).from(body())));
    expect((await shopRunner(clientOn(fetch, options)).run()).text).toBe('Done.');
    expect(fetch).toHaveBeenCalledTimes(1);
  });
});
