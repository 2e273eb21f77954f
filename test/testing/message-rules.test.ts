import { scriptedClaude, toolCall } from 'toolgate/testing';
import {
  ask,
  assistant,
  params,
  post,
  result,
  testRules,
  tool,
  user,
  verdictOn,
  type Rule,
} from './requests';

const talk = (...messages: object[]) => ({ messages: [user('Hi'), ...messages] });
const call = (id: string) => toolCall('t', {}, id);
const answered = (more: object) => ({
  ...talk(assistant(call('a')), user(result('a', more))),
  tools: [tool('t')],
});
const text = (value: string, more = {}) => ({ type: 'text', text: value, ...more });
const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
const reference = (tool_name: string) => ({ type: 'tool_reference', tool_name });
const found = { type: 'search_result', source: 's', title: 't', content: [text('x')] };
const search = { type: 'server_tool_use', id: 's', name: 'web_search', input: {} };
const searched = { type: 'web_search_tool_result', tool_use_id: 's', content: [] };
const fromCode = { ...call('a'), caller: { type: 'code_execution_20260120', tool_id: 's' } };

describe('parameters', () =>
  testRules([
    ...['temperature', 'top_p', 'top_k'].map((name): Rule => [`${name} is gone`, {}, { [name]: 1 }, name]),
    ...['betas', 'disable_parallel_tool_use'].map((name): Rule => [
      `${name} is not in the body`,
      {},
      { [name]: true },
      'Extra inputs',
    ]),
    ...['model', 'max_tokens', 'messages'].map((name): Rule => [
      `${name} is required`,
      {},
      { [name]: undefined },
      `${name}: Field required`,
    ]),
    ['max_tokens is not negative', { max_tokens: 0 }, { max_tokens: -1 }, 'max_tokens'],
  ]));

describe('messages', () =>
  testRules([
    ['there is one', talk(), { messages: [] }, 'at least one message'],
    [
      'roles are known',
      talk({ role: 'system', content: 'Be brief.' }),
      talk({ role: 'tool', content: 'x' }),
      'messages.1.role',
    ],
    [
      'content is text or blocks',
      talk({ role: 'user', content: 'x' }),
      talk(user(null)),
      'messages.1.content.0: Input should be',
    ],
    ['none is empty', talk(user('x')), talk(user()), 'messages.1: all messages must have non-empty content'],
    ['text is not empty', talk(user('x')), talk(user('x', '')), 'text content blocks must be non-empty'],
    ['text is not blank', talk(user(' x')), talk({ role: 'user', content: ' \n' }), 'non-whitespace'],
    ['system text is not empty', { system: [text('x')] }, { system: [text('')] }, 'system.0'],
    ['surrogates come in pairs', talk(user('😀 \\ud83d')), talk(user('😀'.slice(0, 1))), 'not valid JSON'],
    ['so they do in keys', { metadata: { '😀': 1 } }, { metadata: { '\ude00': 1 } }, 'not valid JSON'],
    ['there is no prefill', talk(assistant('A'), user('B')), talk(assistant('The answer is')), 'prefill'],
    [
      'a paused server turn is no prefill',
      talk(assistant(search)),
      talk(assistant('A'), { role: 'system', content: 'x' }),
      'prefill',
    ],
    [
      'only Claude calls',
      talk(assistant(call('a')), user(result('a'))),
      talk(user(call('a'))),
      'can only be in `assistant`',
    ],
    [
      'an input is an object',
      answered({}),
      talk(assistant(toolCall('t', [], 'a')), user(result('a'))),
      'input: Input should be a valid dictionary',
    ],
  ]));

describe('tool results', () =>
  testRules([
    [
      'every call has one',
      talk(assistant(call('a'), call('b')), user(result('b')), user(result('a'))),
      talk(assistant(call('a'), call('b')), user(result('a'))),
      'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: b.',
    ],
    [
      'they precede text',
      talk(assistant(call('a')), user(result('a'), 'x')),
      talk(assistant(call('a')), user('x', result('a'))),
      'immediately after: a.',
    ],
    [
      'a paused turn has no open call',
      talk(assistant(search)),
      talk(assistant(search, call('a'))),
      'immediately after: a.',
    ],
    ['none is an orphan', answered({}), talk(assistant('x'), user(result('a'))), 'unexpected `tool_use_id`'],
    [
      'none is repeated',
      answered({}),
      talk(assistant(call('a')), user(result('a'), result('a'))),
      'single result',
    ],
    [
      'ids are unique across replies',
      talk(assistant(call('a')), user(result('a')), assistant(call('b')), user(result('b'))),
      talk(assistant(call('a')), user(result('a')), assistant(call('a')), user(result('a'))),
      'messages.3.content.0: `tool_use` ids must be unique',
    ],
    [
      'ids are plain',
      answered({}),
      talk(assistant(call('a:1')), user(result('a:1'))),
      'id: String should match',
    ],
    [
      'only an error needs content',
      answered({ content: '' }),
      answered({ content: '', is_error: true }),
      'cannot be empty',
    ],
    [
      'an error is text only',
      answered({ content: [text('x'), image] }),
      answered({ content: [text('x'), image], is_error: true }),
      'must be type `text`',
    ],
    [
      'they hold no empty text block',
      answered({ content: [] }),
      answered({ content: [text('')] }),
      'non-empty',
    ],
    ['they hold no raw value', answered({ content: '{}' }), answered({ content: {} }), 'valid list'],
    [
      'they hold known blocks',
      answered({ content: [image] }),
      answered({ content: [{ type: 'order' }] }),
      "Input tag 'order'",
    ],
    [
      'references stand alone',
      answered({ content: [reference('t')] }),
      answered({ content: [reference('t'), text('x')] }),
      'cannot be mixed',
    ],
    [
      'references name a tool',
      answered({ content: [reference('t')] }),
      answered({ content: [reference('u')] }),
      "'u' not found",
    ],
    [
      'search results stand alone',
      answered({ content: [found, found] }),
      answered({ content: [found, text('x')] }),
      'cannot be mixed',
    ],
  ]));

describe('server tools', () =>
  testRules([
    [
      "a call has its result before the user's text",
      talk(assistant(search), assistant(searched), user('x')),
      talk(assistant(search), user('x')),
      '`web_search` tool use with id `s` was found without a corresponding `web_search_tool_result` block',
    ],
    [
      'a call may wait for client results, and nothing else',
      talk(assistant(search, call('a')), user(result('a')), assistant(searched), user('x')),
      talk(assistant(search, call('a')), user(result('a'), 'x')),
      'was found without a corresponding',
    ],
    [
      'the client never answers one',
      talk(assistant(search)),
      talk(assistant(search), user(result('s'))),
      'unexpected `tool_use_id`',
    ],
    [
      'a result has its call',
      talk(assistant(search, searched), user('x')),
      talk(assistant(searched), user('x')),
      '`server_tool_use` block before it',
    ],
    [
      'a call from code needs its container',
      { ...talk(assistant(search, fromCode), user(result('a'))), container: 'c' },
      talk(assistant(search, fromCode), user(result('a'))),
      'container_id is required',
    ],
    [
      'a call from code takes only text',
      { ...talk(assistant(fromCode), user(result('a', { content: [text('x')] }))), container: 'c' },
      { ...talk(assistant(fromCode), user(result('a', { content: [image] }))), container: 'c' },
      'only text',
    ],
  ]));

describe('cache marks', () => {
  const mark = (ttl?: string) => ({ cache_control: { type: 'ephemeral', ttl } });
  const marked = (count: number) => ({ system: Array(count).fill(text('x', mark())) });
  const inResult = answered({ content: [text('x', mark())] });
  testRules([
    [
      'there are at most four',
      marked(4),
      marked(5),
      'A maximum of 4 blocks with cache_control may be provided. Found 5.',
    ],
    ['the top-level one counts', { ...marked(3), ...mark() }, { ...marked(4), ...mark() }, 'Found 5'],
    ['one inside a result counts', { ...marked(3), ...inResult }, { ...marked(4), ...inResult }, 'Found 5'],
    [
      'an hour comes before five minutes',
      { tools: [tool('t', mark('1h'))], ...marked(1) },
      { tools: [tool('t', mark())], system: [text('x', mark('1h'))] },
      'must not come after',
    ],
    [
      'a top-level hour comes last',
      { system: [text('x', mark('1h'))], ...mark('1h') },
      { ...marked(1), ...mark('1h') },
      'must not come after',
    ],
    [
      'the top-level one agrees with the last block',
      { ...talk(user(text('x', mark('5m')))), ...mark() },
      { ...talk(user(text('x', mark('1h')))), ...mark() },
      'differs',
    ],
    ['there are two lifetimes', mark('5m'), mark('2h'), "'5m' or '1h'"],
  ]);
});

test('a body over 32 MB gets 413', async () => {
  expect(await verdictOn({ system: 'x'.repeat(31_000_000) })).toBe('accepted');
  expect(await verdictOn({ system: 'é'.repeat(17_000_000) })).toMatch(/^413/);
});

test('a body that was encoded twice is refused', async () => {
  const response = await post(scriptedClaude(['x']), JSON.stringify(params()));
  expect(await response.json()).toMatchObject({
    error: { message: 'The request body must be a JSON object' },
  });
});

test("a refusal has the API's shape, uses no step and fails the test", async () => {
  const claude = scriptedClaude(['Fine.']);
  await expect(ask(claude, { messages: [] })).rejects.toMatchObject({
    status: 400,
    requestID: expect.stringMatching(/^req_/),
    error: {
      type: 'error',
      error: { type: 'invalid_request_error', message: expect.stringContaining('at least one') },
    },
  });
  await ask(claude);
  expect(claude.assertDone).toThrow('Request 1 was refused with 400: messages: at least one message');
});
