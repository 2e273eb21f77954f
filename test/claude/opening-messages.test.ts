import { Verdict } from 'toolgate';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { shopRunner, typesOf } from './fixtures';

const user = (...content: any[]) => ({ role: 'user', content });
const assistant = (...content: any[]) => ({ role: 'assistant', content });
const text = (value: string) => ({ type: 'text', text: value });
const call = (id: string) => toolCall('refund', { id: 'A' }, id);
const result = (id: string) => ({ type: 'tool_result', tool_use_id: id, content: 'refunded' });

async function opened(input: unknown) {
  const claude = scriptedClaude(['Fine.']);
  const { run, shop } = shopRunner(claude.client);
  const { messages } = await run(input);
  claude.assertDone();
  expect(shop.refunds).toEqual([]);
  return messages.slice(0, -1) as any[];
}

describe('input', () => {
  it('may be one block or one message, as well as a list of them', async () => {
    for (const input of [text('Hi'), [text('Hi')], user(text('Hi')), [{ ...user(text('Hi')), id: 7 }]]) {
      expect(await opened(input)).toEqual([user(text('Hi'))]);
    }
  });

  it('loses only what the API would refuse', async () => {
    const thought = { type: 'thinking', thinking: '', signature: 's' };
    expect(
      await opened([
        user(text(''), text('a\ud800')),
        assistant(thought),
        { role: 'assistant', content: '' },
        user(text('b')),
      ]),
    ).toEqual([user(text('a\ufffd')), user(text('b'))]);
    expect(await opened('a\ud800')).toEqual([{ role: 'user', content: 'a\ufffd' }]);
  });

  it('has blank results and lone surrogates in keys mended', async () => {
    const [, calls, results] = await opened([
      user(text('Go')),
      assistant({ ...call('a'), input: { '\ud800': 1 } }, call('b')),
      user(
        { ...result('a'), content: [text(''), text('ok')] },
        { ...result('b'), is_error: true, content: ' ' },
      ),
    ]);
    expect(calls.content[0].input).toEqual({ '\ufffd': 1 });
    expect(results.content).toMatchObject([{ content: [text('ok')] }, { content: 'The call failed.' }]);
  });

  it('is copied, so that a later change does not reach the run', async () => {
    const input = [text('Hi')];
    const messages = await opened(input);
    input[0]!.text = 'Changed';
    expect(messages).toEqual([user(text('Hi'))]);
  });

  it('has its unanswered calls answered as not run', async () => {
    const [, , answers, last] = await opened([
      user(text('Go')),
      assistant(call('a'), call('b')),
      user(text('Well?'), result('b')),
    ]);
    expect(answers.content).toEqual([
      result('b'),
      { type: 'tool_result', tool_use_id: 'a', is_error: true, content: expect.stringMatching(/not run/) },
    ]);
    expect(last).toEqual(user(text('Well?')));
    expect((await opened([user(text('Go')), assistant(call('a'))])).map(typesOf)).toEqual([
      ['text'],
      ['tool_use'],
      ['tool_result'],
    ]);
  });

  it("may be an earlier run's messages, thinking and all", async () => {
    const claude = scriptedClaude([toolCall('get_order', { id: 'A' }), 'Done.', 'Bye.']);
    const { run } = shopRunner(claude.client);
    const { messages } = await run();
    expect((await run([...messages, user(text('Thanks'))])).messages.slice(0, 4)).toEqual(messages);
    claude.assertDone();
  });

  it('counts as untrusted if it holds tool results, but not for our own notices', async () => {
    const sources = async (...history: object[]) => {
      const policy = jest.fn((_call: any) => Verdict.deny('No.'));
      await shopRunner(scriptedClaude([call('new'), 'Fine.']).client, { policy }).run(history);
      return policy.mock.calls[0]![0].untrustedSources;
    };
    expect(await sources(user(text('Go')), assistant(call('a')), user(result('a')))).toEqual(['refund']);
    expect(await sources(user(text('Go')), assistant(call('a')))).toEqual([]);
  });

  const cycle: any = text('x');
  cycle.self = cycle;

  it.each<[unknown, RegExp]>([
    [null, /missing/],
    [7, /a number/],
    [' \n', /empty/],
    [[], /empty/],
    [['Hi'], /not a content block/],
    [{ message: 'Hi' }, /not a content block/],
    [[{ type: 'text' }], /no text/],
    [cycle, /JSON/],
    [[user(text('Hi')), text('Hi')], /input\[1\] is not a message/],
    [[{ role: 'tool', content: 'x' }], /role "tool"/],
    [[{ role: 'user' }], /no content/],
    [[user(text('Hi')), assistant(text('Sure,'))], /end with a user message/],
    [[{ ...result('a'), content: { id: 1 } }], /JSON.stringify/],
    [[call('a')], /only the assistant/],
    [[result('a')], /tool_result for a/],
    [[user(text('Hi')), assistant(call('a')), user(result('a'), result('a'))], /tool_result for a/],
    [[user(text('Hi')), assistant(call('a'), call('a'))], /two tool calls/],
  ])('%p is refused before any request', async (input, message) => {
    const claude = scriptedClaude([]);
    await expect(shopRunner(claude.client).run(input)).rejects.toMatchObject({
      name: 'ToolConfigError',
      message: expect.stringMatching(message),
    });
    claude.assertDone();
  });
});
