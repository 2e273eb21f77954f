import { scriptedClaude, toolCall } from 'toolgate/testing';
import { actor, shopRunner, Shop, typesOf } from './fixtures';
import { Verdict } from 'toolgate';

const WEB_SEARCH = { type: 'web_search_20250305', name: 'web_search' } as const;
const search = (id: string) => ({ type: 'server_tool_use', id, name: 'web_search', input: { query: 'x' } });
const found = (id: string) => ({ type: 'web_search_tool_result', tool_use_id: id, content: [] });
const withSearch = () => ({ tools: [new Shop(), WEB_SEARCH] });

describe('stop reasons', () => {
  it.each([
    ['end_turn', 'completed'],
    ['stop_sequence', 'completed'],
    ['max_tokens', 'stopped'],
    ['model_context_window_exceeded', 'stopped'],
    ['refusal', 'stopped'],
    ['something_new', 'stopped'],
    [null, 'stopped'],
  ])('%s runs no call, leaves the run %s, and the conversation can go on', async (stopReason, status) => {
    const content = [
      'Let me see.',
      search('srv_1'),
      found('srv_1'),
      toolCall('refund', { id: 'A' }),
      search('srv_2'),
    ];
    const claude = scriptedClaude([{ content, stopReason }, 'Yes.']);
    const shop = new Shop();
    const { run, send } = shopRunner(claude.client, { tools: [shop, WEB_SEARCH] });
    const first = await run();
    expect(first).toMatchObject({ status, stopReason: stopReason ?? 'unknown', calls: [] });
    expect(first.messages.slice(1).map(typesOf)).toEqual(
      stopReason === 'refusal' ? [] : [['thinking', 'text', 'server_tool_use', 'web_search_tool_result']],
    );
    expect((await send(first.id, 'Still there?')).text).toBe('Yes.');
    expect(shop.refunds).toEqual([]);
    claude.assertDone();
  });

  it('reports the details of a refusal', async () => {
    const stopDetails = { type: 'refusal', category: 'cyber' };
    const claude = scriptedClaude([{ content: 'Well', stopReason: 'refusal', stopDetails }]);
    expect(await shopRunner(claude.client).run()).toMatchObject({ stopDetails, text: '' });
  });

  it.each([
    ['nothing', { content: [], thinking: false }],
    ['blank text', { content: [{ type: 'text', text: '' }, '\n'] }],
    ['thinking cut short', { content: [], thinking: 'First I', stopReason: 'max_tokens' }],
  ])('keeps no message for a reply of %s', async (_name, reply) => {
    const claude = scriptedClaude([reply, 'Yes.']);
    const { run, send } = shopRunner(claude.client);
    const first = await run();
    expect(first.messages).toHaveLength(1);
    await send(first.id, 'Hello?');
    claude.assertDone();
  });

  it('sends a paused reply back with no new message', async () => {
    const claude = scriptedClaude([
      { content: search('srv_1'), stopReason: 'pause_turn' },
      [found('srv_1'), 'Found.'],
    ]);
    expect((await shopRunner(claude.client, withSearch()).run()).text).toBe('Found.');
    expect(claude.requests[1]!.messages.map(({ role }) => role)).toEqual(['user', 'assistant']);
    claude.assertDone();
  });

  describe.each([false, true])('with threads %s', (threads) => {
    it('takes new messages after a refusal has left a server tool unfinished', async () => {
      const replies = [
        { content: search('srv_1'), stopReason: 'pause_turn' },
        { content: [], stopReason: 'refusal' },
      ];
      const claude = scriptedClaude(() => replies.shift() ?? 'Fine.');
      const { run, send } = shopRunner(claude.client, { ...withSearch(), threads });
      const { id, stopReason } = await run();
      expect(stopReason).toBe('refusal');
      await send(id, 'Never mind.');
      expect((await send(id, 'Thanks.')).status).toBe('completed');
      claude.assertDone();
    });

    it.each([
      ['was paused', { content: search('srv_1'), stopReason: 'pause_turn' }],
      ['waits behind an approval', [search('srv_1'), toolCall('refund', { id: 'A' })]],
    ])('opens a run with messages in which a server tool %s', async (_name, reply) => {
      const claude = scriptedClaude([reply, 'Fine.', 'Bye.']);
      const options = { ...withSearch(), threads, limits: { maxTurns: 1 }, policy: () => Verdict.confirm() };
      const { run, send } = shopRunner(claude.client, options);
      const { messages } = await run();
      const next = await run([...messages, { role: 'user', content: 'Never mind.' }]);
      await send(next.id, 'Thanks.');
      expect(claude.requests[1]!.messages.at(-2)!.content).toMatchObject([
        { tool_use_id: 'srv_1', content: { error_code: 'unavailable' } },
      ]);
      claude.assertDone();
    });
  });

  it("carries the container on, beside the user's skills, until it has expired", async () => {
    const skills = [{ type: 'anthropic' as const, skill_id: 'xlsx' }];
    const claude = scriptedClaude([
      { content: 'Made.', container: 'box' },
      { error: { status: 404, message: 'Container box has expired.' } },
      'Made again.',
    ]);
    const { run, runner } = shopRunner(claude.client, { request: { container: { skills } } });
    const again = await runner.send((await run()).id, { input: 'Again', actor });
    expect(again.text).toBe('Made again.');
    expect(claude.requests.map((request) => request.container)).toEqual([
      { skills },
      { skills, id: 'box' },
      { skills },
    ]);
  });

  it('asks before an allowed write once a web tool has been used', async () => {
    const claude = scriptedClaude([[search('srv_1'), found('srv_1'), toolCall('refund', { id: 'A' })]]);
    const policy = jest.fn((_call: any) => Verdict.allow());
    expect((await shopRunner(claude.client, { ...withSearch(), policy }).run()).status).toBe(
      'awaiting_approval',
    );
    expect(policy.mock.calls[0]![0].untrustedSources).toEqual(['web_search']);
  });
});
