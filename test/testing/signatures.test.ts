import { scriptedClaude, toolCall } from 'toolgate/testing';
import { ask, assistant, object, result, tool, user, verdictOn } from './requests';

/** Two rounds of calls. `verdictOn` takes it to a new Claude, which shares no state with the one that signed. */
async function conversation() {
  const claude = scriptedClaude(() => ({
    content: toolCall('t', { a: 1, b: 2, cache_control: 3 }),
    thinking: 'Hm.',
  }));
  const request: any = {
    system: 'Be brief.',
    tools: [tool('t', { description: 'Does it.', input_schema: object({ a: { type: 'number' } }) })],
    messages: [user('Hi')],
  };
  for (let round = 0; round < 2; round++) {
    const { content } = await ask(claude, request);
    request.messages.push(assistant(...content), user(result(content[1].id)));
  }
  return request;
}

const mark = { type: 'ephemeral' };

test.each<[string, (request: any) => unknown]>([
  ['nothing', () => {}],
  ['key order', (r) => (r.messages[1].content[1].input = { cache_control: 3, b: 2, a: 1 })],
  ['cache marks', (r) => (r.tools[0].cache_control = r.messages[2].content[0].cache_control = mark)],
  ['system as a block', (r) => (r.system = [{ text: r.system, type: 'text', cache_control: mark }])],
  ['text as a string', (r) => (r.messages[0].content = 'Hi')],
  [
    'a result as a block',
    (r) => (r.messages[2].content[0].content = [{ type: 'text', text: 'ok', cache_control: mark }]),
  ],
  ['a default spelled out', (r) => (r.messages[2].content[0].is_error = false)],
  ['tool_choice', (r) => (r.tool_choice = { type: 'none' })],
  ['dropping every thought', (r) => [1, 3].map((at) => r.messages[at].content.shift())],
  [
    'the system prompt, under drop_block',
    (r) =>
      Object.assign(r, {
        system: 'New',
        thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } },
      }),
  ],
])('a signature survives a change of %s', async (_, change) => {
  const request = await conversation();
  change(request);
  expect(await verdictOn(request)).toBe('accepted');
});

test.each<[string, (request: any) => unknown, string]>([
  ['a changed system prompt', (r) => (r.system += '!'), 'The `system` prompt differs'],
  ['a changed description', (r) => (r.tools[0].description += '!'), 'The `tools` list differs'],
  ['an added tool', (r) => r.tools.push(tool('u')), 'The `tools` list differs'],
  ['an edited question', (r) => (r.messages[0] = user('Ho')), 'messages.1.content.0: Invalid `signature`'],
  [
    'an edited result',
    (r) => (r.messages[2].content[0].content = 'no'),
    'messages.3.content.0: Invalid `signature`',
  ],
  [
    'an edited input in the last reply',
    (r) => (r.messages[3].content[1].input.a = 2),
    'block at messages.3.content.1 differs',
  ],
  [
    'an edited input that is named like a mark',
    (r) => delete r.messages[1].content[1].input.cache_control,
    'differs',
  ],
  ['a dropped thought', (r) => r.messages[1].content.shift(), 'Content before this block differs'],
  [
    'an edited thought',
    (r) => (r.messages[3].content[0].thinking = ''),
    'Invalid `signature` in `thinking` block',
  ],
  [
    'a made-up signature',
    (r) => (r.messages[3].content[0].signature = 'abc'),
    'Invalid `signature` in `thinking` block',
  ],
  [
    'a marked thought',
    (r) => (r.messages[3].content[0].cache_control = mark),
    'thinking.cache_control: Extra inputs',
  ],
])('%s is refused', async (_, change, words) => {
  const request = await conversation();
  change(request);
  expect(await verdictOn(request)).toContain(words);
});

test('every reply opens with a signed thought unless that is switched off', async () => {
  const types = async (claude: any, more?: object) =>
    (await ask(claude, more)).content.map((block: any) => block.type);
  expect(await types(scriptedClaude(['x']))).toEqual(['thinking', 'text']);
  expect(await types(scriptedClaude([{ content: 'x', thinking: false }]))).toEqual(['text']);
  expect(await types(scriptedClaude(['x'], { thinking: false }))).toEqual(['text']);
  expect(await types(scriptedClaude(['x']), { thinking: { type: 'disabled' } })).toEqual(['text']);
});

test("a script's own thoughts are signed, and none may end a message", async () => {
  const thoughts = [{ type: 'redacted_thinking' }, 'x', { type: 'thinking', thinking: 'Hm.' }];
  const { content } = await ask(scriptedClaude([thoughts]));
  const sentBack = (blocks: object[]) =>
    verdictOn({ messages: [user('Hi'), assistant(...blocks), user('Go on')] });
  expect(await sentBack(content)).toContain('The final block in an assistant message cannot be `thinking`');
  expect(await sentBack([...content, 'y'])).toBe('accepted');
  expect(await sentBack([{ ...content[0], data: 'abc' }, 'y'])).toContain(
    'Invalid `data` in `redacted_thinking`',
  );
});

test('a truncated call may be left out of its reply', async () => {
  const { content } = await ask(
    scriptedClaude([{ content: ['x', toolCall('t')], stopReason: 'max_tokens' }]),
  );
  expect(await verdictOn({ messages: [user('Hi'), assistant(...content.slice(0, 2)), user('Go on')] })).toBe(
    'accepted',
  );
});

test('a reply may come last only if it paused', async () => {
  const claude = scriptedClaude([{ content: 'Searching.', stopReason: 'pause_turn' }, 'Found it.']);
  const messages = [user('Hi'), assistant(...(await ask(claude)).content)];
  messages.push(assistant(...(await ask(claude, { messages })).content));
  expect(await verdictOn({ messages })).toContain('prefill');
  expect(await verdictOn({ messages: [...messages, user('Thanks')] })).toBe('accepted');
});

test('what precedes a compaction block may be dropped', async () => {
  const claude = scriptedClaude([
    { content: { type: 'compaction', content: 'Summary' }, stopReason: 'compaction' },
    'x',
  ]);
  const summary = assistant(...(await ask(claude)).content);
  const { content } = await ask(claude, { messages: [user('Hi'), summary] });
  expect(await verdictOn({ messages: [summary, assistant(...content), user('Go on')] })).toBe('accepted');
});
