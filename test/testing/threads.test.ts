import { lastResults, scriptedClaude, toolCall, type ScriptedClaude } from 'toolgate/testing';
import { ask, params, result, tool, user } from './requests';

const beta = { headers: { 'anthropic-beta': 'message-threads-2026-08-12' } };
const create = (claude: ScriptedClaude, more = {}) =>
  ask(claude, { thread: { type: 'create' }, ...more }, beta);
const next = (claude: ScriptedClaude, id: string, more = {}) =>
  ask(claude, { thread: { type: 'continue', previous_message_id: id }, ...more }, beta);

afterEach(() => jest.restoreAllMocks());

test("the SDK's own thread sends only what is new, and replays once the thread has expired", async () => {
  const claude = scriptedClaude([
    toolCall('t', {}, 'a'),
    (request) => `${request.system as string} ${request.messages.length} ${lastResults(request)[0]!.text}`,
    'Again.',
  ]);
  const thread = claude.client.beta.messages.thread(params({ system: 'Brief.', tools: [tool('t')] }));
  await thread.stream().finalMessage();
  expect(await thread.stream(user(result('a')) as any).finalText()).toBe('Brief. 3 ok');
  claude.expireThreads();
  await thread.send(user('More') as any);

  expect(
    claude.requests.map(({ thread, messages, system }) => [thread!.type, messages.length, system]),
  ).toEqual([
    ['create', 1, 'Brief.'],
    ['continue', 1, undefined],
    ['continue', 1, undefined],
    ['create', 5, 'Brief.'],
  ]);
  claude.assertDone();
});

test('a reply is continued once, and by one request at a time', async () => {
  const claude = scriptedClaude(['a', { content: 'b', fault: 'stall' }]);
  const { id } = await create(claude);
  const stream = await next(claude, id, { stream: true });
  await expect(next(claude, id)).rejects.toMatchObject({
    status: 400,
    errorCode: 'thread_continue_in_flight',
  });
  stream.controller.abort();
  await expect(next(claude, id)).rejects.toMatchObject({
    status: 400,
    errorCode: 'thread_already_continued',
  });
  claude.assertDone();
});

test('a thread outlives an API error, but not five minutes', async () => {
  const claude = scriptedClaude(['a', { error: { status: 529 } }, 'b']);
  const first = await create(claude);
  await expect(next(claude, first.id)).rejects.toThrow('529');
  const second = await next(claude, first.id);
  const later = Date.now() + 5 * 60_000;
  jest.spyOn(Date, 'now').mockReturnValue(later);
  await expect(next(claude, second.id)).rejects.toMatchObject({ status: 404, errorCode: 'thread_not_found' });
});

test('a reply that was cut, refused or not threaded is not held', async () => {
  const claude = scriptedClaude([
    { content: 'a', fault: 'cut' },
    { content: 'b', stopReason: 'refusal' },
    'c',
  ]);
  const ids = [];
  for await (const event of await create(claude, { stream: true }))
    if (event.message) ids.push(event.message.id);
  ids.push((await create(claude)).id, (await ask(claude)).id);
  expect(ids).toHaveLength(3);
  for (const id of ids)
    await expect(next(claude, id)).rejects.toMatchObject({ errorCode: 'thread_not_found' });
});

test('a paused reply goes on with no message, and an empty one does not spoil the thread', async () => {
  const claude = scriptedClaude([{ content: 'a', stopReason: 'pause_turn' }, [], 'c']);
  const empty = await next(claude, (await create(claude)).id, { messages: [] });
  await next(claude, empty.id);
  claude.assertDone();
});

test('the referee sees the whole conversation', async () => {
  const claude = scriptedClaude([toolCall('t', {}, 'a'), 'b']);
  const { id } = await create(claude);
  await expect(next(claude, id)).rejects.toThrow('without `tool_result` blocks');
  await expect(next(claude, id, { messages: [user(result('a'))] })).resolves.toMatchObject({
    stop_reason: 'end_turn',
  });
});

test('a thread needs its beta, and keeps its own system and tools', async () => {
  const claude = scriptedClaude(['a']);
  await expect(ask(claude, { thread: { type: 'create' } })).rejects.toThrow('anthropic-beta');
  await expect(create(claude, { thread: { type: 'continue' } })).rejects.toThrow('previous_message_id');
  const { id } = await create(claude, { system: 'x' });
  await expect(next(claude, id, { system: 'x' })).rejects.toThrow('system: Cannot be sent');
  await expect(next(claude, id, { tools: [] })).rejects.toThrow('tools: Cannot be sent');
});

test('cache marks do not pile up in a thread, and each turn reads the last', async () => {
  const claude = scriptedClaude(() => 'Fine');
  const messages = [user({ type: 'text', text: 'x'.repeat(4000), cache_control: { type: 'ephemeral' } })];
  let reply = await create(claude, { messages });
  for (let turn = 0; turn < 5; turn++) reply = await next(claude, reply.id, { messages });
  expect(reply.usage).toMatchObject({
    cache_read_input_tokens: 5004,
    cache_creation_input_tokens: 1001,
    input_tokens: 0,
  });
});

test('the oldest threads give way to new ones', async () => {
  const claude = scriptedClaude(() => 'x', { thinking: false });
  const ids = [];
  for (let n = 0; n < 3; n++) ids.push((await create(claude, { system: 'x'.repeat(25_000_000) })).id);
  await expect(next(claude, ids[0])).rejects.toMatchObject({ errorCode: 'thread_not_found' });
  await expect(next(claude, ids[2])).resolves.toMatchObject({ stop_reason: 'end_turn' });
});
