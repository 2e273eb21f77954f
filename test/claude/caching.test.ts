import fc from 'fast-check';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { shopRunner } from './fixtures';

const LONG_TEXT = 'Follow the purchasing manual. '.repeat(1000);
const marked = (text: string, ttl?: string): any => ({
  type: 'text',
  text,
  ...(ttl && { cache_control: { type: 'ephemeral', ttl } }),
});
const lookups = (count: number) =>
  Array.from({ length: count }, (_, i) => toolCall('get_order', { id: `${i}` }));
const marksIn = (value: unknown) => JSON.stringify(value).split('"cache_control"').length - 1;

/** Behind a wrapper there may be a platform that takes no top-level mark. */
const wrapped = ({ client }: any) => ({
  messages: { create: (params: any, options: any) => client.messages.create(params, options) },
});

describe.each([
  ['a top-level mark', (claude: any) => claude.client],
  ['marks on blocks alone', wrapped],
])('caching with %s', (_name, clientOf) => {
  it.each([[LONG_TEXT], [[marked(LONG_TEXT)]]])('shares tools and system between runs', async (system) => {
    const claude = scriptedClaude(['One', 'Two']);
    const { run } = shopRunner(clientOf(claude), { system });
    const first = await run('A question');
    const second = await run('Another');
    expect(first.usage.cacheReadTokens).toBe(0);
    expect(second.usage.cacheReadTokens).toBeGreaterThan(first.usage.cacheWriteTokens * 0.95);
  });

  it.each([1, 30])('reads the whole previous request after a reply of %i calls and notes', async (count) => {
    const claude = scriptedClaude([lookups(count).flatMap((call) => ['Next.', call]), 'Done.']);
    const { usage, messages } = await shopRunner(clientOf(claude), { system: LONG_TEXT }).run(LONG_TEXT);
    const alone = await shopRunner(clientOf(scriptedClaude(['Done.'])), { system: LONG_TEXT }).run(LONG_TEXT);
    expect(usage.cacheReadTokens).toBe(alone.usage.cacheWriteTokens);
    expect(marksIn(messages)).toBe(0);
    claude.assertDone();
  });

  it("never breaks the API's rules, whatever the user has marked", async () => {
    const ttl = fc.constantFrom(undefined, '5m', '1h');
    await fc.assert(
      fc.asyncProperty(
        ttl,
        fc.array(fc.tuple(ttl, ttl, fc.boolean()), { minLength: 1, maxLength: 6 }),
        fc.boolean(),
        async (systemTtl, turns, cache) => {
          const claude = scriptedClaude(turns.flatMap(([, , wide]) => [lookups(wide ? 11 : 1), 'Done.']));
          const { run, send } = shopRunner(clientOf(claude), {
            cache,
            system: [marked('Be brief.', systemTtl)],
          });
          let id: string | undefined;
          for (const [a, b] of turns) {
            const input = [marked('a', a), marked('b', b)];
            ({ id } = await (id ? send(id, input) : run(input)));
          }
          claude.assertDone();
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  });
});

describe("the user's own marks", () => {
  it('stay where they are, and an hour-long one lengthens ours before it', async () => {
    const claude = scriptedClaude(['Hi']);
    const input = [marked('The contract', '1h'), marked('Is it fair?')];
    await shopRunner(claude.client, { system: 'Be brief.' }).run(input);
    expect(claude.requests[0]).toMatchObject({
      system: [marked('Be brief.', '1h')],
      messages: [{ content: input }],
    });
    claude.assertDone();
  });

  it('decide where a system prompt is cached', async () => {
    const claude = scriptedClaude(['Hi']);
    const system = [marked('The manual', '5m'), marked('Today is Monday.')];
    await shopRunner(claude.client, { system }).run();
    expect(claude.requests[0]!.system).toEqual(system);
  });

  it('make the whole cache last an hour from the top level', async () => {
    const claude = scriptedClaude(['Hi']);
    const cache_control = { type: 'ephemeral', ttl: '1h' } as const;
    await shopRunner(claude.client, { system: 'Be brief.', request: { cache_control } }).run();
    expect(claude.requests[0]).toMatchObject({ cache_control, system: [{ cache_control }] });
    claude.assertDone();
  });

  it('are the only ones under cache: false', async () => {
    const claude = scriptedClaude(['Hi']);
    await shopRunner(claude.client, { cache: false, system: 'Be brief.' }).run([
      marked('a', '5m'),
      marked('b'),
    ]);
    expect(marksIn(claude.requests[0])).toBe(1);
  });
});
