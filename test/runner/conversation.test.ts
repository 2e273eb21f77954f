import { IsInt, IsString, Min } from 'class-validator';
import {
  memoryStore,
  RunAccessError,
  RunConflictError,
  RunFailedError,
  Tool,
  ToolConfigError,
  ToolRunner,
  Verdict,
} from 'toolgate';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import {
  allow,
  ann,
  HOUR,
  intercepted,
  latch,
  lookup,
  max,
  open,
  outcomes,
  refund,
  travel,
} from '../support/shop';

describe('a conversation', () => {
  it('only grows, and is plain data', async () => {
    const { ask, runner } = open([lookup(), 'It has arrived.', 'You are welcome.']);
    const first = await ask();
    const second = await runner.send(first.id, { input: 'Thanks.', actor: ann });
    expect(second.messages.slice(0, first.messages.length)).toEqual(first.messages);
    expect(second.text).toBe('You are welcome.');
    expect(JSON.parse(JSON.stringify(second))).toEqual(second);
    expect(await runner.get(first.id, { actor: ann })).toEqual(second);
  });

  it('needs no store, name, policy or actor when it only reads, and keeps nothing', async () => {
    class Clock {
      @Tool({ description: 'Tells the time.' })
      time() {
        return 'noon';
      }
    }
    const claude = scriptedClaude([toolCall('time', {}), 'Noon.', 'Still noon.']);
    const runner = new ToolRunner({ client: claude.client, model: 'claude-opus-5-6', tools: [new Clock()] });
    const { id, messages } = await runner.run({ input: 'Time?' });
    expect((await runner.run({ input: [...messages, { role: 'user', content: 'And now?' }] })).text).toBe(
      'Still noon.',
    );
    await expect(runner.get(id, { actor: ann })).rejects.toThrow(/no `store`/);
    await expect(runner.run({ input: 'Hi', requestId: 'r1' })).rejects.toThrow(ToolConfigError);
    claude.assertDone();
  });

  it('belongs to the actor who started it', async () => {
    const { ask, runner } = open(['Hello.']);
    const { id } = await ask({ actor: { ...ann, tenant: 'acme' } });
    const strangers = [
      [id, ann],
      [id, { ...ann, tenant: 'other' }],
      [id, { ...max, tenant: 'acme' }],
      ['run_unknown', ann],
    ] as const;
    for (const [runId, actor] of strangers) {
      for (const method of ['get', 'journal', 'delete', 'resume', 'send'] as const) {
        await expect(
          runner[method](runId, { actor, ...(method === 'send' && { input: 'Hi' }) } as any),
        ).rejects.toThrow(RunAccessError);
      }
    }
  });

  it('journals who asked, what was shown, who decided, when, and what came of it, and nothing else of a user record', async () => {
    const { ask, runner } = open([refund(), 'Done.']);
    const run = await ask({ actor: { ...ann, passwordHash: 'hunter2' } });
    await runner.approve(run.pending[0].id, { by: { ...max, passwordHash: 'hunter2' } as any });
    await runner.resume(run.id, { actor: ann });
    const journal = await runner.journal(run.id, { actor: ann });
    expect(journal.filter(({ type }) => !['claimed', 'rested', 'replied'].includes(type))).toMatchObject([
      { type: 'started', actor: ann },
      { type: 'message', messages: [{ role: 'user' }] },
      { type: 'write_proposed', summary: 'Refund 50 on A1', fields: run.pending[0].fields },
      { type: 'approval_opened', requires: { role: 'manager' } },
      { type: 'voted', by: max, decision: 'approve', at: expect.any(Number) },
      { type: 'write_started' },
      { type: 'call_settled', outcome: 'succeeded' },
    ]);
    expect(JSON.stringify(journal)).not.toContain('hunter2');
  });

  it("shows its journal to an operator, within the operator's tenant if asked", async () => {
    const { ask, runner, deploy } = open(['Hello.']);
    const actor = { ...ann, tenant: 'acme' };
    const { id } = await ask({ actor });
    const own = await runner.journal(id, { actor });
    expect(await runner.admin.journal(id)).toEqual(own);
    expect(await runner.admin.journal(id, { tenantOf: { ...max, tenant: 'acme' } })).toEqual(own);
    await expect(runner.admin.journal(id, { tenantOf: max })).rejects.toThrow(RunAccessError);
    await expect(deploy({ name: 'other' }).admin.journal(id)).rejects.toThrow(RunAccessError);
  });

  it('reports typed events in order, and survives a listener that throws', async () => {
    const { ask, logger } = open([{ content: 'Lost', fault: 'cut' }, ['Looking.', lookup()], refund()]);
    const events: any[] = [];
    const run = await ask({
      onEvent: (event) => (
        events.push(event),
        event.type === 'call' ? JSON.parse('{') : Promise.reject(new Error('ui'))
      ),
    });
    expect(events.map(({ type }) => type).join(' ')).toBe(
      'request text discard text call result request call approval',
    );
    expect(events.at(-1)).toEqual({ type: 'approval', runId: run.id, approval: run.pending[0] });
    expect(logger.error).toHaveBeenCalledTimes(events.length);
  });

  it('reports a rejected or withdrawn call to whoever carries the run on', async () => {
    const { ask, runner } = open([refund(1), refund(2), 'Fine.']);
    const run = await ask();
    const heard: string[] = [];
    const onEvent = (event) => event.type === 'result' && heard.push(event.call.outcome);
    await runner.reject(run.pending[0].id, { by: max });
    await runner.resume(run.id, { actor: ann, onEvent });
    await runner.send(run.id, { input: 'Never mind.', actor: ann, onEvent });
    expect(heard).toEqual(['denied', 'withdrawn']);
  });

  it('holds a new message until a waiting server tool has its result, and runs no write meanwhile', async () => {
    const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'A1' } };
    const found = { type: 'web_search_tool_result', tool_use_id: search.id, content: [] };
    const { ask, runner, deploy, claude, shop } = open([[search, refund(1)], [found, refund(2)], 'Fine.']);
    const { id } = await ask();
    await deploy({ policy: () => Verdict.allow({ evenIfUntrusted: true }) }).send(id, {
      input: 'Never mind.',
      actor: ann,
    });
    expect([outcomes(await runner.get(id, { actor: ann })), shop.refunds]).toEqual([
      ['withdrawn', 'withdrawn'],
      [],
    ]);
    expect(claude.requests.map((request) => JSON.stringify(request).includes('Never mind'))).toEqual([
      false,
      false,
      true,
    ]);
  });

  it("answers a held message after the reply that ends the server tool's turn", async () => {
    const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'A1' } };
    const found = { type: 'web_search_tool_result', tool_use_id: search.id, content: [] };
    const { ask, runner } = open([[search, refund()], [found, 'Found.'], 'Fine.']);
    const { id } = await ask();
    expect((await runner.send(id, { input: 'Never mind.', actor: ann })).text).toBe('Fine.');
  });

  it("keeps a code execution container through replies that don't name it", async () => {
    const { ask, claude } = open([{ content: lookup(), container: 'container_1' }, lookup(), 'Done.']);
    await ask();
    expect(claude.requests.map(({ container }) => container)).toEqual([
      undefined,
      'container_1',
      'container_1',
    ]);
  });

  it("has a refusal's details until the next message", async () => {
    const stopDetails = { type: 'refusal', category: 'cyber' };
    const { ask, runner } = open([{ content: [], stopReason: 'refusal', stopDetails }]);
    const run = await ask();
    expect(run.stopDetails).toEqual(stopDetails);
    expect(await runner.send(run.id, { input: 'Hi', actor: ann, background: true })).not.toHaveProperty(
      'stopDetails',
    );
  });

  it('has the text of a paused reply and of its sequel', async () => {
    const script = [['Looking.', lookup()], { content: 'It has ', stopReason: 'pause_turn' }, 'arrived.'];
    expect((await open(script).ask()).text).toBe('It has arrived.');
  });

  it.each([[' \n'], [[{ type: 'text', text: '' }]], ['Half \ud83d'], [[]]])(
    'is sent a valid system prompt for %j',
    async (system: any) => {
      expect((await open(['Hello.'], { system }).ask()).text).toBe('Hello.');
    },
  );

  it('conflicts with a message while it runs, and lets resume wait and listen', async () => {
    const [asked, answer] = [latch<string>(), latch<any>()];
    const { ask, deploy } = open([() => answer.reached, 'Found it.']);
    const running = ask({ onEvent: ({ runId }) => asked.release(runId) });
    const [id, other, events] = [await asked.reached, deploy(), [] as any[]];
    await expect(other.send(id, { input: 'Hello?', actor: ann })).rejects.toThrow(RunConflictError);
    expect((await other.resume(id, { actor: ann, signal: AbortSignal.timeout(20) })).status).toBe('running');
    const waiting = other.resume(id, { actor: ann, onEvent: (event) => events.push(event) });
    await other.get(id, { actor: ann });
    answer.release(lookup());
    expect(await waiting).toEqual(await running);
    expect(events.map((event) => event.text ?? event.type)).toEqual([
      'request',
      'call',
      'result',
      'request',
      'Found it.',
    ]);
  });

  it('is left as it is by a resume that was already aborted', async () => {
    const { ask, runner, shop } = open([refund()]);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann, signal: AbortSignal.abort() }))).toEqual([
      'pending',
    ]);
    expect(shop.refunds).toEqual([]);
  });

  it('keeps the conversation out of a logged RunFailedError', async () => {
    const error = await open([{ error: { status: 500 } }])
      .ask()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RunFailedError);
    expect(error.run.messages).toHaveLength(1);
    expect(JSON.stringify(error)).not.toContain('Sort out');
  });

  it('can be erased with its approvals once no write is unresolved, or pruned by age', async () => {
    const { ask, runner } = open([refund(), 'Sorry.', 'Hello.', refund()]);
    const run = await ask();
    await expect(runner.delete(run.id, { actor: ann })).rejects.toThrow(RunConflictError);
    await runner.reject(run.pending[0].id, { by: max });
    await runner.resume(run.id, { actor: ann });
    await runner.delete(run.id, { actor: ann });
    await expect(runner.get(run.id, { actor: ann })).rejects.toThrow(RunAccessError);
    expect((await runner.approvals({ by: max, view: 'past' })).items).toEqual([]);

    const [, waiting] = [await ask(), await ask()];
    expect(await runner.admin.prune({ olderThanMs: HOUR })).toBe(0);
    travel(2 * HOUR);
    expect(await runner.admin.prune({ olderThanMs: HOUR })).toBe(1);
    expect((await runner.get(waiting.id, { actor: ann })).pending).toHaveLength(1);
  });

  it('is not pruned while it is due, or has failed with a write still to do', async () => {
    const store = intercepted(memoryStore(), (types, append) =>
      types.includes('write_started') ? Promise.reject(new Error('down')) : append(),
    );
    const { ask, runner } = open([refund()], { store });
    const run = await ask();
    await ask({ background: true });
    await runner.approve(run.pending[0].id, { by: max });
    for (let tries = 0; tries < 2; tries++)
      await expect(runner.resume(run.id, { actor: ann })).rejects.toThrow(RunFailedError);
    expect(await runner.admin.prune({ olderThanMs: 0 })).toBe(0);
  });

  it('is not erased under a message that arrives at the same moment', async () => {
    const answer = latch<string>();
    const { ask, runner, store } = open(['Hello.', () => answer.reached]);
    const { id } = await ask();
    const erase = store.delete.bind(store);
    let sending;
    jest.spyOn(store, 'delete').mockImplementationOnce(async (...args) => {
      await new Promise((onEvent) => {
        sending = runner.send(id, { input: 'Hi', actor: ann, onEvent });
      });
      return erase(...args);
    });
    await expect(runner.delete(id, { actor: ann })).rejects.toThrow(/still running/);
    answer.release('Hi.');
    expect((await sending).text).toBe('Hi.');
  });

  it('is refused when its journal refers to something that it never introduced', async () => {
    const { ask, runner, store } = open([]);
    const { id } = await ask({ background: true });
    const stray = { type: 'write_started', callId: 'toolu_x', idempotent: false, at: 1 } as const;
    await store.append(id, 3, [stray], { runner: 'shop', due: 'keep', finished: false, approvals: [] });
    await expect(runner.resume(id, { actor: ann })).rejects.toThrow(/damaged.*toolu_x/);
  });

  it.each([
    ['format', (event) => ({ ...event, format: 2 })],
    ['event', (event) => ({ ...event, type: 'from_the_future' })],
  ])('is left untouched when it has a newer %s', async (_, change) => {
    const { runner, store, logger } = open([]);
    const started = { type: 'started', format: 1, runner: 'shop', actor: ann, setup: 'x', at: 1 } as const;
    await store.append('run_new', 0, [change(started)], {
      runner: 'shop',
      due: { at: 1 },
      finished: false,
      approvals: [],
    });
    await expect(runner.resume('run_new', { actor: ann })).rejects.toThrow(/newer toolgate/);
    await expect(runner.delete('run_new', { actor: ann })).rejects.toThrow(/newer toolgate/);
    expect(await runner.admin.recover()).toBe(0);
    expect((await store.read('run_new', 0))!.events).toHaveLength(1);
    expect(logger.error).toHaveBeenCalledTimes(1);
  });
});

describe('requestId', () => {
  it('makes one run of a double click, on any replica, for that actor alone', async () => {
    const { ask, deploy, shop } = open([refund(), 'Done.', 'Hello.', 'Hello.'], { policy: allow });
    const click = () => deploy().run({ input: 'Refund it.', actor: ann, requestId: 'r1' });
    const [first, second] = await Promise.all([click(), click()]);
    expect([second, await click(), shop.amounts]).toEqual([first, first, [50]]);
    expect((await ask({ actor: max, requestId: 'r1' })).id).not.toBe(first.id);
    expect((await ask({ actor: { ...ann, tenant: 'acme' }, requestId: 'r1' })).id).not.toBe(first.id);
  });

  it('makes one message of a double click, and withdraws nothing', async () => {
    const { ask, runner } = open(['Hello.', refund()]);
    const { id } = await ask();
    const click = () => runner.send(id, { input: 'Refund it.', actor: ann, requestId: 'r2' });
    const [first, second] = await Promise.all([click(), click()]);
    expect([second, await click(), outcomes(first)]).toEqual([first, first, ['pending']]);
  });

  it('carries on a run that failed', async () => {
    const { ask, shop } = open([refund(), { error: { status: 500 } }, 'Done.'], { policy: allow });
    await expect(ask({ requestId: 'r1' })).rejects.toThrow(RunFailedError);
    expect([(await ask({ requestId: 'r1' })).text, shop.amounts]).toEqual(['Done.', [50]]);
  });
});

describe('limits', () => {
  it('stop at maxTurns for each user message, with every call answered', async () => {
    const { ask, runner } = open([lookup(), lookup(), lookup(), 'Done.'], { limits: { maxTurns: 2 } });
    const run = await ask();
    expect([run.status, run.stopReason, outcomes(run)]).toEqual([
      'stopped',
      'max_turns',
      ['succeeded', 'succeeded'],
    ]);
    expect(await runner.resume(run.id, { actor: ann })).toEqual(run);
    expect((await runner.send(run.id, { input: 'Go on.', actor: ann })).text).toBe('Done.');
  });

  it('stop at maxTotalTokens, and usage sums every request', async () => {
    const usage = {
      input_tokens: 10,
      output_tokens: 20,
      cache_read_input_tokens: 30,
      cache_creation_input_tokens: 40,
    };
    const { ask } = open(
      [
        { content: lookup(), usage },
        { content: lookup(), usage },
      ],
      { limits: { maxTotalTokens: 200 } },
    );
    expect(await ask()).toMatchObject({
      stopReason: 'max_total_tokens',
      usage: { inputTokens: 20, outputTokens: 40, cacheReadTokens: 60, cacheWriteTokens: 80 },
    });
  });
});

describe('a typed final answer', () => {
  class Answer {
    @IsString() order!: string;
    @IsInt() @Min(0) missing!: number;
  }
  const [good, bad] = ['{"order":"A1","missing":2}', '{"order":"A1","missing":-2}'];

  it('is a checked instance, after a correction if need be', async () => {
    const { runner, claude } = open([lookup(), bad, good]);
    const run = await runner.run({ input: 'Check A1.', actor: ann, output: Answer });
    expect(run.output).toStrictEqual(Object.assign(new Answer(), { order: 'A1', missing: 2 }));
    expect(JSON.stringify(claude.requests[2].messages.at(-1))).toContain('missing must');
  });

  it('stops the run after two corrections', async () => {
    const { ask } = open([bad, 'not JSON', bad]);
    expect(await ask({ output: Answer })).toMatchObject({
      status: 'stopped',
      stopReason: 'invalid_output',
      output: undefined,
    });
  });

  it('is never given out unchecked by a replica that lacks the class', async () => {
    const { ask, deploy, claude } = open([refund(), bad, good]);
    const { id, pending } = await ask({ output: Answer });
    const other = deploy();
    await other.approve(pending[0].id, { by: max });
    await other.admin.recover();
    expect(claude.requests[1].output_config).toEqual(claude.requests[0].output_config);
    expect(await other.get(id, { actor: ann })).toMatchObject({ status: 'completed', output: undefined });
    expect((await other.resume(id, { actor: ann, output: Answer })).output?.missing).toBe(2);
  });

  it('is fixed for the run', async () => {
    class Other {
      @IsString() name!: string;
    }
    const { ask, runner } = open([good, 'Hello.']);
    for (const { id } of [await ask({ output: Answer }), await ask()]) {
      await expect(runner.send(id, { input: 'Again.', actor: ann, output: Other })).rejects.toThrow(
        /fixed when it starts/,
      );
    }
  });
});
