import { scriptedClaude, toolCall, type ScriptedClaude } from 'toolgate/testing';
import { ask, assistant, result, tool, user } from './requests';

const mark = (ttl?: string) => ({ cache_control: { type: 'ephemeral', ttl } });
const tokens = (count: number, more = {}, letter = 'x') => ({
  type: 'text',
  text: letter.repeat(count * 4),
  ...more,
});
const times = <T>(count: number, make: (at: number) => T) =>
  Array.from({ length: count }, (_, at) => make(at));

let claude: ScriptedClaude;
beforeEach(() => void (claude = scriptedClaude(() => 'Fine')));
afterEach(() => jest.restoreAllMocks());

/** Read, written, uncached. */
async function bill(more: object): Promise<number[]> {
  const { usage } = await ask(claude, { messages: [user(tokens(10))], ...more });
  return [usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.input_tokens];
}

const pass = (minutes: number) => {
  const later = Date.now() + minutes * 60_000;
  jest.spyOn(Date, 'now').mockReturnValue(later);
};

test('a marked prefix is written, then read; with no mark, neither', async () => {
  expect(await bill({ system: [tokens(1000, mark())] })).toEqual([0, 1000, 10]);
  expect(await bill({ system: [tokens(1000, mark())] })).toEqual([1000, 0, 10]);
  expect(await bill({ system: [tokens(1000)] })).toEqual([0, 0, 1010]);
  expect(claude.usage).toEqual({
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 1000,
    input_tokens: 1030,
    output_tokens: 3,
  });
});

test('a top-level mark moves with the conversation', async () => {
  const messages = [user(tokens(1000))];
  expect(await bill({ messages, ...mark() })).toEqual([0, 1000, 0]);
  expect(await bill({ messages: [...messages, assistant(tokens(5)), user(tokens(20))], ...mark() })).toEqual([
    1000, 25, 0,
  ]);
});

test('entries are written only at marks, so a shared prefix without one is not read', async () => {
  await bill({ system: [tokens(1000)], ...mark() });
  expect(await bill({ system: [tokens(1000)], messages: [user(tokens(10, {}, 'y'))], ...mark() })).toEqual([
    0, 1010, 0,
  ]);
});

test.each([
  ['claude-opus-5-6', 512],
  ['claude-sonnet-5-5', 512],
  ['claude-sonnet-5', 1024],
  ['claude-opus-4-7', 2048],
  ['claude-haiku-4-5', 4096],
])('%s caches nothing under %i tokens', async (model, minimum) => {
  expect(await bill({ model, system: [tokens(minimum - 1, mark())] })).toEqual([0, 0, minimum + 9]);
  expect(await bill({ model, system: [tokens(minimum, mark())] })).toEqual([0, minimum, 10]);
});

test.each([
  [19, 1000],
  [20, 0],
])('a mark %i blocks past an entry reads %i tokens', async (blocks, read) => {
  await bill({ messages: [user(tokens(1000))], ...mark() });
  expect(
    (await bill({ messages: [user(tokens(1000), ...times(blocks, () => tokens(1)))], ...mark() }))[0],
  ).toBe(read);
});

test('a run of calls is one position, and so is a run of results', async () => {
  const messages = [user(tokens(1000))];
  await bill({ messages, ...mark() });
  messages.push(
    assistant(...times(30, (at) => toolCall('t', {}, `c${at}`))),
    user(...times(30, (at) => result(`c${at}`))),
  );
  expect((await bill({ messages, ...mark() }))[0]).toBe(1000);
});

test('an entry lasts five minutes from its last use', async () => {
  const request = { system: [tokens(1000, mark())] };
  const reads = [];
  for (const minutes of [0, 4, 4, 6]) {
    pass(minutes);
    reads.push((await bill(request))[0]);
  }
  expect(reads).toEqual([0, 1000, 1000, 0]);
});

test('an hour is billed apart and lasts longer', async () => {
  const request = { system: [tokens(1000, mark('1h'))], messages: [user(tokens(50))], ...mark() };
  expect((await ask(claude, request)).usage.cache_creation).toEqual({
    ephemeral_1h_input_tokens: 1000,
    ephemeral_5m_input_tokens: 50,
  });
  pass(30);
  expect(await bill(request)).toEqual([1000, 50, 0]);
});

test('a change misses from its own section on', async () => {
  const tools = [tool('t', { description: 'x'.repeat(4000), ...mark() })];
  const request = { tools, system: [tokens(100, mark())], ...mark() };
  const [, all] = await bill(request);
  const lost = async (change: object) => all! - (await bill({ ...request, ...change }))[0]!;
  expect(await lost({ tool_choice: { type: 'auto' }, max_tokens: 5 })).toBe(0);
  expect(await lost({ tool_choice: { type: 'none' } })).toBe(10);
  expect(await lost({ thinking: { type: 'adaptive' } })).toBe(10);
  expect(
    await lost({ messages: [user(tokens(10), { type: 'image', source: { type: 'file', file_id: 'f' } })] }),
  ).toBe(10);
  expect(await lost({ system: [tokens(100, mark(), 'y')] })).toBe(110);
  expect(await lost({ tools: [tool('u'), ...tools] })).toBe(all);
  expect(await lost({ model: 'claude-sonnet-5-6' })).toBe(all);
});

test('a deferred tool costs nothing', async () => {
  const search = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
  expect(await bill({ tools: [search, tool('t', { defer_loading: true })] })).toEqual(
    await bill({ tools: [search] }),
  );
});

test('a request that fails writes nothing', async () => {
  claude = scriptedClaude([{ error: { status: 529 } }, 'x']);
  await expect(bill({ system: [tokens(1000, mark())] })).rejects.toThrow('529');
  expect(await bill({ system: [tokens(1000, mark())] })).toEqual([0, 1000, 10]);
});
