import { scriptedClaude } from 'toolgate/testing';
import { ask, object, testRules, tool, verdictOn, type Rule } from './requests';

const string = { type: 'string' };
const tools = (...list: object[]) => ({ tools: list });
const loose = (input_schema: object, more = {}) => tools(tool('t', { input_schema, ...more }));
const strict = (input_schema: object) => loose(input_schema, { strict: true });
const many = (count: number, schema: object) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, schema]));
const optionals = (count: number) => object(many(count, string), { required: [] });
const unions = (count: number) => object(many(count, { type: ['string', 'null'] }));
const strictTools = (count: number) =>
  Array.from({ length: count }, (_, at) => tool(`t${at}`, { strict: true }));
const format = (schema: object) => ({ output_config: { format: { type: 'json_schema', schema } } });
const search = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
const deferred = tool('a', { defer_loading: true });

describe('any tool', () =>
  testRules([
    [
      'has a name of safe characters',
      tools(tool('a-b_1')),
      tools(tool('a.b')),
      'tools.0.custom.name: String should match',
    ],
    [
      'has a name of at most 128',
      tools(tool('a'.repeat(128))),
      tools(tool('a'.repeat(129))),
      'String should match',
    ],
    ['has its own name', tools(tool('a'), search), tools(tool(search.name), search), 'must be unique'],
    [
      'has a schema, unless it is a server tool',
      tools(search),
      tools({ name: 'a' }),
      'input_schema: Field required',
    ],
    [
      'has no unknown field',
      tools(tool('a', { description: 'A' })),
      tools(tool('a', { examples: [] })),
      'examples: Extra inputs',
    ],
    ['takes an object', loose({ type: 'object' }), loose(string), "Input should be 'object'"],
    ...['anyOf', 'oneOf', 'allOf'].map((key): Rule => [
      `has no ${key} at the root`,
      loose(object({ a: { [key]: [string] } })),
      loose(object({}, { [key]: [object()] })),
      'at the top level',
    ]),
    [
      'has a valid JSON Schema',
      loose(object({ a: string }, { $schema: 'http://json-schema.org/draft-07/schema#' })),
      loose(object({ a: { type: 'text' } })),
      'JSON schema is invalid',
    ],
    [
      'has plain property keys at any depth',
      loose(object({ a: { type: 'array', items: object({ 'a.b-c': string }) } })),
      loose(object({ a: { type: 'array', items: object({ 'a b': string }) } })),
      'Property keys should match',
    ],
    [
      'has examples that fit',
      loose(object({ a: { ...string, pattern: '^\\p{L}$' } }), { input_examples: [{ a: 'é' }] }),
      loose(object({ a: string }), { input_examples: [{ a: 'x' }, { a: 1 }] }),
      'input_examples.1: Example does not match input_schema: /a must be string',
    ],
    [
      'is deferred only beside a search tool',
      tools(deferred, search),
      tools(deferred, tool('b')),
      'requires a tool search',
    ],
    [
      'is not deferred if it searches',
      tools(search),
      tools({ ...search, defer_loading: true }),
      'cannot have defer_loading',
    ],
    [
      'is not both deferred and marked for the cache',
      tools(deferred, { ...search, cache_control: { type: 'ephemeral' } }),
      tools({ ...deferred, cache_control: { type: 'ephemeral' } }, search),
      'both defer_loading=true and cache_control',
    ],
  ]));

describe('strict mode', () => {
  test.each<object>([
    { type: 'integer', default: 1, title: 'T', description: 'D' },
    { type: ['string', 'null'] },
    { anyOf: [{ type: 'string', enum: ['a'] }, { type: 'null' }] },
    { const: 1 },
    { enum: ['a', 1, null] },
    { type: 'array', items: object({ minimum: string }), minItems: 1 },
    ...'date-time time date duration email hostname uri ipv4 ipv6 uuid'
      .split(' ')
      .map((name) => ({ ...string, format: name })),
    ...[
      '^\\d{10}$',
      '^[a-z]+(-[a-z]+)*$',
      '^(?:\\w|\\s){1,64}$',
      '[(?=\\b]',
      '\\\\b\\(?=',
      '(a{10}){10}b{100}',
    ].map((pattern) => ({ ...string, pattern })),
  ])('accepts %j', async (schema) => {
    expect(await verdictOn(strict(object({ a: schema })))).toBe('accepted');
  });

  testRules([
    ...(
      [
        [{ type: 'object', properties: {} }, "'additionalProperties' must be explicitly set to false"],
        [{ type: ['object', 'null'], additionalProperties: string }, "'additionalProperties' must be"],
        ...['minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength', 'maxItems'].map((key) => [
          { ...string, [key]: 1 },
          `'${key}' is not supported`,
        ]),
        ...['uniqueItems', 'nullable', 'x-extra'].map((key) => [
          { ...string, [key]: true },
          `'${key}' is not supported`,
        ]),
        [{ type: 'array', items: string, minItems: 2 }, "'minItems' values other than 0 or 1"],
        [{ type: 'array', items: { ...string, format: 'url' } }, "format 'url'"],
        [{ ...string, anyOf: [string] }, "For 'anyOf'"],
        [{ type: ['string', 'null'], enum: ['a', null] }, 'list of types'],
        [{ enum: [{}] }, 'support only'],
        [{ const: [] }, 'support only'],
        [{ oneOf: [string] }, "'oneOf' is not supported"],
        [{ ...string, not: string }, "'not' is not supported"],
        [{ description: 'Anything' }, 'type is missing'],
        [true, 'boolean schema'],
        [{ allOf: [{ $ref: '#' }] }, "For 'allOf'"],
        [{ $ref: '#' }, 'Circular reference'],
        [{ $ref: '#/$defs/missing' }, 'does not name'],
        [{ $ref: 'other.json' }, 'does not name'],
        ...[
          'a(?=b)',
          '(?<!a)b',
          '(a)\\1',
          '\\ba',
          '(?i)a',
          '[\\p{L}]',
          'a{1,1000}',
          '(a{20}|b){20}',
          '(',
        ].map((pattern) => [{ ...string, pattern }, 'Unsupported regex feature in pattern field']),
      ] as [object, string][]
    ).map(([a, words]): Rule => [
      `alone refuses ${JSON.stringify(a)}`,
      loose(object({ a })),
      strict(object({ a })),
      words,
    ]),
    [
      'takes local references, but no cycle of them',
      strict(
        object(
          { a: { $ref: '#/$defs/A' } },
          { $defs: { A: object({ b: { $ref: '#/$defs/B' } }), B: string } },
        ),
      ),
      strict(
        object(
          { a: { $ref: '#/$defs/A' } },
          {
            $defs: {
              A: object({ b: { $ref: '#/$defs/B' } }),
              B: { type: 'array', items: { $ref: '#/$defs/A' } },
            },
          },
        ),
      ),
      'Circular reference',
    ],
    [
      'applies to the output format',
      format(object({ a: string })),
      format(object({ a: { ...string, minLength: 1 } })),
      'output_config.format.schema',
    ],
  ]);
});

describe('one request', () => {
  const nested = (schema: object) =>
    tool('t', { strict: true, input_schema: object({ list: { type: 'array', items: schema } }) });
  const twice = (count: number) =>
    strict(object(many(2, { $ref: '#/$defs/A' }), { $defs: { A: optionals(count) } }));
  testRules([
    [
      'holds 20 strict tools',
      tools(...strictTools(20), tool('loose')),
      tools(...strictTools(21)),
      'Too many strict tools (21)',
    ],
    [
      'holds 24 optional properties in strict tools and the output format',
      {
        ...tools(nested(optionals(20)), tool('loose', { input_schema: optionals(30) })),
        ...format(optionals(4)),
      },
      { ...tools(nested(optionals(20))), ...format(optionals(5)) },
      'Schemas contains too many optional parameters (25)',
    ],
    [
      'holds 16 union-typed properties',
      { ...tools(nested(unions(15))), ...format(object({ a: { anyOf: [string, { type: 'null' }] } })) },
      { ...tools(nested(unions(16))), ...format(object({ a: { anyOf: [string, { type: 'null' }] } })) },
      'Schemas contains too many parameters with union types (17',
    ],
    ['counts a definition at each use', twice(12), twice(13), 'optional parameters (26)'],
  ]);

  test('can meet a hidden grammar limit, which uses no step and is no fault of the test', async () => {
    const claude = scriptedClaude(['Fine.'], { grammarLimit: 2 });
    await expect(ask(claude, tools(...strictTools(3)))).rejects.toThrow(
      /400 The compiled grammar is too large/,
    );
    await ask(claude, tools(...strictTools(2)));
    claude.assertDone();
  });
});

describe('tool_choice', () => {
  const choose = (tool_choice: object, more = {}) => ({
    model: 'claude-haiku-4-5',
    ...tools(tool('a')),
    tool_choice,
    ...more,
  });
  const any = { type: 'any' };
  testRules([
    ...['opus-5-5', 'opus-5-6', 'sonnet-5-5', 'sonnet-5-6', 'fable-5-1', 'fable-5-2', 'mythos-5-1'].map(
      (name): Rule => [
        `can't force ${name}`,
        choose({ type: 'auto', disable_parallel_tool_use: true }, { model: `claude-${name}` }),
        choose(any, { model: `claude-${name}` }),
        'not supported for this model',
      ],
    ),
    [
      'names a tool that exists',
      choose({ type: 'tool', name: 'a' }),
      choose({ type: 'tool', name: 'b' }),
      "Tool 'b' not found",
    ],
    ['needs tools to force', choose(any), choose(any, { tools: [] }), 'while providing tools'],
    ['has one of four types', choose({ type: 'none' }), choose({ type: 'required' }), 'tool_choice.type'],
    [
      'has no parallel setting with none',
      choose({ type: 'none' }),
      choose({ type: 'none', disable_parallel_tool_use: true }),
      'Extra inputs',
    ],
    [
      "can't force with manual thinking",
      choose(any),
      choose(any, { thinking: { type: 'enabled', budget_tokens: 1024 } }),
      'Thinking may not',
    ],
  ]);
});
