import { IsBoolean } from 'class-validator';
import { Arg, Tool, ToolContent, ToolRunner } from 'toolgate';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { clientOn, PATHS, Shop, shopRunner, spyOn } from './fixtures';

const OLDER = 'claude-haiku-4-5';
const build = (options: any) => () => shopRunner(scriptedClaude([]).client, options);

describe('start-up', () => {
  it.each<[object, RegExp]>([
    [{ mcp_servers: [] }, /mcp_servers.*without passing the policy/],
    [{ mcpServers: [], betas: [] }, /mcpServers.*without passing the policy/],
    [{ tools: [] }, /`tools` option/],
    [{ messages: [] }, /`input`/],
    [{ stream: false }, /onEvent/],
    [{ thread: { type: 'create' } }, /threads: true/],
    [{ system: 'x' }, /`system` option/],
    [{ temperature: 0 }, /no longer takes it/],
    [{ output_config: { format: {} } }, /DTO as `output`/],
    [{ compaction: {} }, /context_management/],
    [{ maxTokens: 5 }, /spelled max_tokens/],
    [{ effort: 'low' }, /request.effort is not a Messages parameter/],
    [{ max_tokens: '1000' }, /whole number/],
    [{ max_tokens: 2000, thinking: { type: 'enabled', budget_tokens: 2000 } }, /raise it above/],
    [{ betas: 'one' }, /list of names/],
    [{ metadata: { user_id: 1n } }, /JSON/],
    [{ tool_choice: 'auto' }, /must be \{ type: 'auto' \}/],
    [{ tool_choice: { type: 'none', disable_parallel_tool_use: true } }, /takes no disable_parallel/],
    [{ tool_choice: { type: 'tool', name: 'getOrder' } }, /not a tool.*get_order/],
    [{ tool_choice: { type: 'any' }, thinking: { type: 'enabled', budget_tokens: 2000 } }, /thinking budget/],
  ])('refuses request %o and names the fix', (request, message) => {
    expect(build({ request, model: OLDER })).toThrow(message);
  });

  it.each([
    'claude-opus-5-6',
    'claude-sonnet-5-5',
    'claude-fable-5-2',
    'claude-mythos-5-1',
    'us.anthropic.claude-opus-5-5-v1:0',
  ])('refuses to force a tool on %s', (model) =>
    expect(build({ model, request: { tool_choice: { type: 'any' } } })).toThrow(/refuses.*`output`/),
  );

  it('lists every problem at once', () => {
    expect(build({ client: {}, model: '', cache: 'no', request: { top_k: 1 } })).toThrow(/4 problems/);
  });
});

describe('a request', () => {
  it('has room for the answer by default, whatever the thinking budget', async () => {
    const claude = scriptedClaude(() => 'Hi');
    await shopRunner(claude.client).run();
    await shopRunner(claude.client, {
      model: OLDER,
      request: { thinking: { type: 'enabled', budget_tokens: 40_000 } },
    }).run();
    expect(claude.requests.map((request) => request.max_tokens)).toEqual([32_000, 48_000]);
  });

  it('is not changed by a later change to the options', async () => {
    const claude = scriptedClaude(['Hi']);
    const request = { metadata: { user_id: 'a' } };
    const { run } = shopRunner(claude.client, { request });
    request.metadata.user_id = 'b';
    await run();
    expect(claude.requests[0]!.metadata).toEqual({ user_id: 'a' });
  });

  it.each<[any, any]>([
    [{ type: 'any' }, { type: 'auto' }],
    [
      { type: 'tool', name: 'get_order', disable_parallel_tool_use: true },
      { type: 'auto', disable_parallel_tool_use: true },
    ],
    [
      { type: 'auto', disable_parallel_tool_use: true },
      { type: 'auto', disable_parallel_tool_use: true },
    ],
  ])('sends tool_choice %j first and %j from then on', async (tool_choice, later) => {
    const claude = scriptedClaude([toolCall('get_order', { id: 'A' }), 'Done.', 'Bye.']);
    const { run, send } = shopRunner(claude.client, { model: OLDER, request: { tool_choice } });
    await send((await run()).id, 'Thanks');
    expect(claude.requests.map((request) => request.tool_choice)).toEqual([tool_choice, later, later]);
    claude.assertDone();
  });

  it('keeps the tools under tool_choice none', async () => {
    const claude = scriptedClaude(['Hi']);
    await shopRunner(claude.client, { request: { tool_choice: { type: 'none' } } }).run();
    expect(claude.requests[0]).toMatchObject({ tool_choice: { type: 'none' }, tools: { length: 2 } });
  });

  it('does not force a tool that the actor is not offered', async () => {
    class Admin {
      @Tool({ description: 'Lists users.', roles: ['admin'] })
      users() {}
    }
    const claude = scriptedClaude(['Hi', 'Hi']);
    const request = { tool_choice: { type: 'tool' as const, name: 'users' } };
    await shopRunner(claude.client, { model: OLDER, request, tools: [new Admin(), new Shop()] }).run();
    await shopRunner(claude.client, { model: OLDER, request, tools: [new Admin()] }).run();
    expect(claude.requests.map((sent) => sent.tool_choice)).toEqual([{ type: 'auto' }, undefined]);
    claude.assertDone();
  });

  it("puts the typed answer's schema beside the user's output_config", async () => {
    class Answer {
      @IsBoolean() arrived!: boolean;
    }
    const claude = scriptedClaude(['{"arrived":true}']);
    const { run } = shopRunner(claude.client, { request: { output_config: { effort: 'low' } } });
    expect((await run('Has it?', { output: Answer })).output).toEqual({ arrived: true });
    expect(claude.requests[0]!.output_config).toMatchObject({
      effort: 'low',
      format: { type: 'json_schema', schema: { required: ['arrived'] } },
    });
  });

  it('carries examples, deferred tools and an image result', async () => {
    const image: any = {
      type: 'image',
      source: { type: 'base64', media_type: 'image/png', data: 'iVBORw0KGgo=' },
    };
    class Scans {
      @Tool({ description: 'Returns a scan.', defer: true, examples: [{ id: 'A' }] })
      scan(@Arg('id') _id: string) {
        return new ToolContent([image]);
      }
    }
    const name = 'tool_search_tool_bm25';
    const claude = scriptedClaude([
      [
        { type: 'server_tool_use', id: 'srv_1', name, input: { query: 'scan' } },
        {
          type: 'tool_search_tool_result',
          tool_use_id: 'srv_1',
          content: {
            type: 'tool_search_tool_search_result',
            tool_references: [{ type: 'tool_reference', tool_name: 'scan' }],
          },
        },
        toolCall('scan', { id: 'A' }),
      ],
      'A cat.',
    ]);
    await new ToolRunner({ client: claude.client, model: 'claude-opus-5-6', tools: [new Scans()] }).run({
      input: 'Look',
    });
    const { tools, messages } = claude.requests[1]!;
    expect(tools!.find((tool) => tool.name === 'scan')).toMatchObject({
      defer_loading: true,
      input_examples: [{ id: 'A' }],
    });
    expect(tools!.filter((tool) => tool.cache_control).map((tool) => tool.name)).toEqual([name]);
    expect(messages.at(-1)!.content).toMatchObject([{ content: [image] }]);
    claude.assertDone();
  });

  it('is the same on the wire with and without middleware, betas and header parameters included', async () => {
    const request: any = {
      betas: ['context-management-2025-06-27'],
      context_management: { edits: [{ type: 'clear_tool_uses_20250919' }] },
      workspace_id: 'w1',
      user_profile_id: 'p1',
    };
    const wires = [];
    for (const [, options] of PATHS) {
      const { sent, fetch } = spyOn(
        scriptedClaude([toolCall('get_order', { id: '"\n' }, 'call_1'), 'Done.'], { thinking: false }).fetch,
      );
      await shopRunner(clientOn(fetch, options), { request, system: 'Be brief.' }).run();
      wires.push(sent.map((one) => ({ ...one, headers: Object.fromEntries(one.headers) })));
    }
    expect(wires[0]).toEqual(wires[1]);
    expect(wires[0]![1]).toMatchObject({
      headers: { 'anthropic-beta': request.betas[0], 'anthropic-workspace-id': 'w1' },
      body: { context_management: request.context_management },
    });
  });
});
