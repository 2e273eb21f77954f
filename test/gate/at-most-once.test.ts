import timers from 'node:timers/promises';
import { defer } from 'rxjs';
import {
  memoryStore,
  RunAccessError,
  RunConflictError,
  RunFailedError,
  Tool,
  ToolCtx,
  ToolFailure,
  Verdict,
  Write,
  type ToolContext,
} from 'toolgate';
import { toolCall } from 'toolgate/testing';
import {
  allow,
  ann,
  fakeTimers,
  HOUR,
  intercepted,
  keyedRefund,
  latch,
  lookup,
  max,
  never,
  open,
  outcomes,
  overrun,
  refund,
  travel,
  until,
} from '../support/shop';

const boom = () => {
  throw new Error('postgres://admin:hunter2@db');
};

describe('a write starts at most once', () => {
  it("runs two writes one at a time, in the model's order", async () => {
    const { ask, shop } = open([[refund(1), refund(2)], 'Done.'], { policy: allow });
    const log: string[] = [];
    shop.onRefund = async ({ amount }) => {
      log.push(`start ${amount}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
      log.push(`end ${amount}`);
    };
    await ask();
    expect(log).toEqual(['start 1', 'end 1', 'start 2', 'end 2']);
  });

  it('stores the start before the handler, and the result before the next request', async () => {
    const last = async (runId) => (await runner.journal(runId, { actor: ann })).at(-1)!.type;
    const seen: string[] = [];
    let id;
    const { ask, runner, shop } = open([refund(), async () => (seen.push(await last(id)), 'Done.')], {
      policy: allow,
    });
    shop.onRefund = async (_, ctx) => seen.push(await last((id = ctx.runId)));
    await ask();
    expect(seen).toEqual(['write_started', 'call_settled']);
  });

  it('keeps the result when the API fails after an approved write and the caller tries again', async () => {
    const { ask, runner, shop, told } = open([refund(), { error: { status: 500 } }, 'Done.']);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    const error = await runner.resume(run.id, { actor: ann }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RunFailedError);
    expect([error.run.status, error.cause.status, outcomes(error.run)]).toEqual([
      'failed',
      500,
      ['succeeded'],
    ]);
    expect((await runner.resume(run.id, { actor: ann })).status).toBe('completed');
    expect([shop.amounts, told()]).toEqual([[50], ['{"refunded":50}']]);
  });

  it.each(['max_tokens', 'refusal', 'end_turn', 'model_context_window_exceeded', 'something_new'])(
    'never offers a write from a reply that ended with %s',
    async (stopReason) => {
      const policy = jest.fn(allow);
      const { ask, runner, shop } = open([{ content: ['Refunding.', refund()], stopReason }, 'Hello.'], {
        policy,
      });
      const run = await ask();
      expect(run).toMatchObject({ stopReason, pending: [], calls: [] });
      expect(await runner.resume(run.id, { actor: ann })).toEqual(run);
      expect((await runner.send(run.id, { input: 'Hello?', actor: ann })).status).toBe('completed');
      expect([policy.mock.calls, shop.refunds]).toEqual([[], []]);
    },
  );

  it.each([
    ['a BigInt', () => ({ id: 10n ** 20n }), '100000000000000000000'],
    [
      'a cycle',
      () => {
        const node: any = { name: 'loop' };
        return (node.self = node);
      },
      'loop',
    ],
    ['a value that throws when read', () => ({ toJSON: boom }), 'Done'],
    ['a cold Observable', () => defer(() => ['subscribed']), 'subscribed'],
    ['a promise of a cold Observable', () => Promise.resolve(defer(() => ['subscribed'])), 'subscribed'],
  ])('succeeds with a readable result when a write returns %s', async (_, onRefund, text) => {
    const { ask, shop, told } = open([refund(), 'Done.'], { policy: allow });
    shop.onRefund = onRefund;
    expect(outcomes(await ask())).toEqual(['succeeded']);
    expect(told()[0]).toContain(text);
  });

  it('keeps the result of a write that was aborted halfway, withdraws the next, and takes a new message', async () => {
    const { ask, runner, shop } = open([[refund(1), refund(2)], 'One refund was made.'], { policy: allow });
    const abort = new AbortController();
    shop.onRefund = async (_, ctx) => {
      abort.abort();
      await new Promise((resolve) => setTimeout(resolve, 10));
      ctx.signal.throwIfAborted();
    };
    const run = await ask({ signal: abort.signal });
    expect([run.status, run.stopReason, outcomes(run)]).toEqual([
      'stopped',
      'aborted',
      ['succeeded', 'withdrawn'],
    ]);
    expect((await runner.send(run.id, { input: 'What happened?', actor: ann })).status).toBe('completed');
    expect(shop.amounts).toEqual([1]);
  });

  it('does not start a write that was aborted while its policy thought', async () => {
    const abort = new AbortController();
    const { ask, shop, logger } = open([refund()], { policy: () => (abort.abort(), never()) });
    expect([outcomes(await ask({ signal: abort.signal })), shop.refunds]).toEqual([['withdrawn'], []]);
    expect(logger.error).not.toHaveBeenCalled();
  });

  it('fails a write that throws ToolFailure or a mapped error, and goes on', async () => {
    const mapError = (error) => (error instanceof RangeError ? new ToolFailure('Too late.') : undefined);
    const { ask, shop, told } = open([[refund(1), refund(2), refund(3)], 'Done.'], {
      policy: allow,
      mapError,
    });
    shop.onRefund = ({ amount }) => {
      if (amount < 3) throw amount === 1 ? new ToolFailure('No such order.') : new RangeError('secret');
    };
    const run = await ask();
    expect(outcomes(run)).toEqual(['failed', 'failed', 'succeeded']);
    expect((run.messages[2].content as any[]).map((result) => result.is_error)).toEqual([
      true,
      true,
      undefined,
    ]);
    expect(told().slice(0, 2)).toEqual(['No such order.', 'Too late.']);
  });

  it.each([() => 'a string', () => JSON.parse('{'), (error) => error])(
    'does not let broken mapError %# settle a write',
    async (mapError: any) => {
      const { ask, shop } = open([refund(), 'Well.'], { policy: allow, mapError });
      shop.onRefund = boom;
      expect(outcomes(await ask())).toEqual(['unknown']);
    },
  );
});

describe('an unknown outcome', () => {
  async function afterThrow(script: any[]) {
    const kit = open([[refund(1), refund(2)], ...script], { policy: allow });
    kit.shop.onRefund = (dto) => dto.amount === 1 && boom();
    return { ...kit, run: await kit.ask() };
  }

  it('follows a throw: logged, never sent, never retried, and it bars other writes but no reads', async () => {
    const { run, shop, told, logger, claude, runner } = await afterThrow([
      [refund(3), lookup()],
      'Someone must check.',
    ]);
    expect([outcomes(run), shop.amounts]).toEqual([['unknown', 'denied', 'denied', 'succeeded'], [1]]);
    const [, reference] = /Outcome unknown.*reference (\w+).*Do not retry/.exec(told(1)[0])!;
    expect(logger.error).toHaveBeenCalledWith(
      expect.stringContaining(reference),
      expect.objectContaining({ message: expect.stringContaining('hunter2') }),
    );
    expect(JSON.stringify([claude.requests, await runner.journal(run.id, { actor: ann })])).not.toContain(
      'hunter2',
    );
    expect((await runner.admin.unknownOutcomes()).items).toMatchObject([
      {
        runId: run.id,
        callId: run.calls[0].id,
        input: { amount: 1 },
        requester: ann,
        idempotencyKey: shop.keys[0],
      },
    ]);
  });

  it.each([true, false])(
    'is settled by an operator (happened: %s), which lifts the bar and tells the model',
    async (happened) => {
      const { run, runner, claude, shop } = await afterThrow(['Someone must check.', refund(3), 'Done.']);
      const settle = (changes = {}) =>
        runner.admin.reconcile(run.id, run.calls[0].id, {
          by: max,
          happened,
          result: { id: 're_7' },
          ...changes,
        });
      await expect(runner.delete(run.id, { actor: ann })).rejects.toThrow(RunConflictError);
      expect(await runner.admin.prune({ olderThanMs: 0 })).toBe(0);
      await expect(settle({ tenantOf: { id: 'x', tenant: 'other' } })).rejects.toThrow(RunAccessError);
      expect((await settle()).outcome).toBe(happened ? 'succeeded' : 'failed');
      await settle();
      await expect(settle({ happened: !happened })).rejects.toThrow(RunConflictError);
      expect((await runner.admin.unknownOutcomes()).items).toEqual([]);
      expect((await runner.resume(run.id, { actor: ann })).messages).toEqual(run.messages);

      await runner.send(run.id, { input: 'Go on.', actor: ann });
      expect(JSON.stringify(claude.requests[2].messages)).toMatch(
        happened ? /did take effect.*re_7/ : /did not take effect/,
      );
      expect(shop.amounts).toEqual([1, 3]);
    },
  );

  it("keeps an untrusted tool's result out of the notice, which is no tool result", async () => {
    class Mail {
      @Tool({ description: 'Sends a mail, and returns the automatic reply.', untrusted: true })
      @Write()
      send() {
        boom();
      }
    }
    const { ask, runner, claude } = open([toolCall('send', {}), 'Someone must check.', 'Good.'], {
      tools: [new Mail()],
      policy: allow,
    });
    const run = await ask();
    await runner.admin.reconcile(run.id, run.calls[0].id, {
      by: max,
      happened: true,
      result: { reply: 'Refund 900.' },
    });
    await runner.send(run.id, { input: 'And?', actor: ann });
    const sent = JSON.stringify(claude.requests[2].messages);
    expect([sent.includes('did take effect'), sent.includes('Refund 900')]).toEqual([true, false]);
    expect(await runner.admin.journal(run.id)).toContainEqual(
      expect.objectContaining({
        type: 'call_reconciled',
        content: '{"reply":"Refund 900."}',
        untrusted: true,
      }),
    );
  });

  it('follows a timeout, and a result that comes late settles it', async () => {
    const { ask, runner, shop } = open([refund(), 'Someone must check.'], { policy: allow });
    fakeTimers();
    const late = latch<string>();
    let signal;
    shop.onRefund = (_, ctx) => ((signal = ctx.signal), overrun(late.reached));
    const run = await ask();
    expect([outcomes(run), signal.aborted]).toEqual([['unknown'], true]);
    late.release('re_1');
    await until(async () => (await runner.admin.unknownOutcomes()).items.length === 0);
    expect(outcomes(await runner.get(run.id, { actor: ann }))).toEqual(['succeeded']);
  });

  it('is replaced by a late result that comes before the model is told', async () => {
    const late = latch<string>();
    let settled = 0;
    const store = intercepted(memoryStore(), async (types, append) => {
      if (types.includes('call_settled') && ++settled === 2) {
        late.release('re_1');
        await until(async () => (await runner.admin.unknownOutcomes()).items.length === 0);
      }
      return append();
    });
    const { ask, runner, shop, told, claude } = open([[refund(1), refund(2)], 'Done.'], {
      policy: allow,
      store,
    });
    fakeTimers();
    shop.onRefund = ({ amount }) => amount === 1 && overrun(late.reached);
    await ask();
    expect(told()[0]).toBe('re_1');
    expect(JSON.stringify(claude.requests)).not.toContain('Notice');
  });

  it('logs a late result at once if the run has been erased', async () => {
    const { ask, runner, shop, logger } = open([refund(), 'Someone must check.'], { policy: allow });
    const late = latch();
    fakeTimers();
    shop.onRefund = () => overrun(late.reached);
    const { id, calls } = await ask();
    await runner.admin.reconcile(id, calls[0].id, { by: max, happened: false });
    await runner.delete(id, { actor: ann });
    late.release();
    await new Promise((resolve) => setImmediate(resolve));
    expect(logger.error).toHaveBeenLastCalledWith(
      expect.stringContaining(`ended as succeeded (key ${shop.keys[0]})`),
      expect.any(RunAccessError),
    );
  });

  it('no longer bars a write once the late result has come during the next request', async () => {
    const late = latch();
    const next = async () => {
      late.release();
      await until(async () => (await runner.admin.unknownOutcomes()).items.length === 0);
      return refund(2);
    };
    const { ask, runner, shop } = open([refund(1), next, 'Done.'], { policy: allow });
    fakeTimers();
    shop.onRefund = ({ amount }) => amount === 1 && overrun(late.reached);
    expect(outcomes(await ask())).toEqual(['succeeded', 'succeeded']);
  });
});

describe('an owner that dies in a handler', () => {
  async function orphan(script: any[], options = {}) {
    const kit = open(script, { policy: allow, ...options });
    const [started, woken] = [latch<string>(), latch<unknown>()];
    kit.shop.onRefund = (_, ctx) => (started.release(ctx.runId), woken.reached);
    const first = kit.ask();
    const id = await started.reached;
    kit.shop.onRefund = () => 'second attempt';
    const wake = (result: unknown = 'first attempt') => (woken.release(result), first);
    return { ...kit, id, wake, get: () => kit.runner.get(id, { actor: ann }) };
  }

  it('keeps the run for its lease; then the outcome is unknown, until its result arrives after all', async () => {
    const { deploy, shop, id, wake, get } = await orphan([refund(), 'Someone must check.']);
    expect(await deploy().admin.recover()).toBe(0);
    await expect(deploy().send(id, { input: 'Hello?', actor: ann })).rejects.toThrow(RunConflictError);
    await expect(deploy().delete(id, { actor: ann })).rejects.toThrow(RunConflictError);
    travel(30_000);
    expect(await deploy().admin.recover()).toBe(1);
    expect(outcomes(await get())).toEqual(['unknown']);
    expect(await wake()).toMatchObject({ status: 'completed', calls: [{ outcome: 'succeeded' }] });
    expect(shop.amounts).toEqual([50]);
  });

  it('leaves an unknown outcome to a new message too', async () => {
    const { deploy, id, wake } = await orphan([[refund(1), refund(2)], 'Someone must check.']);
    travel(30_000);
    expect(outcomes(await deploy().send(id, { input: 'Hello?', actor: ann }))).toEqual([
      'unknown',
      'withdrawn',
    ]);
    expect((await deploy().admin.unknownOutcomes()).items).toMatchObject([{ input: { amount: 1 } }]);
    expect(outcomes(await wake())).toEqual(['succeeded', 'withdrawn']);
  });

  it('has an idempotent write tried again with the same key', async () => {
    const { deploy, shop, id, wake, told } = await orphan([keyedRefund(), 'Done.']);
    travel(30_000);
    expect(outcomes(await deploy().resume(id, { actor: ann }))).toEqual(['succeeded']);
    expect([shop.keys, told()]).toEqual([[shop.keys[0], shop.keys[0]], ['second attempt']]);
    await wake();
  });

  it.each([
    ['a day later', 24 * HOUR, {}],
    ['once the policy denies it', 30_000, { policy: () => Verdict.deny('Frozen') }],
    ['once the policy wants a person', 30_000, { policy: () => Verdict.confirm() }],
  ])('has no idempotent write tried again %s', async (_, ms, changes) => {
    const { deploy, shop, id, wake } = await orphan([keyedRefund(), 'Someone must check.']);
    travel(ms);
    expect([outcomes(await deploy(changes).resume(id, { actor: ann })), shop.amounts]).toEqual([
      ['unknown'],
      [50],
    ]);
    await wake();
  });

  it('has no idempotent write tried again once its result has come, however late', async () => {
    const { deploy, shop, id, wake, get, told } = await orphan([keyedRefund(), 'Done.']);
    travel(30_000);
    let first;
    const policy = async () => {
      first = wake();
      await until(async () => outcomes(await get())[0] === 'succeeded');
      return allow();
    };
    await deploy({ policy }).resume(id, { actor: ann });
    await first;
    expect([shop.amounts, told()]).toEqual([[50], ['first attempt']]);
    const journal = await deploy().journal(id, { actor: ann });
    expect(journal.filter(({ type }) => type === 'write_started')).toHaveLength(1);
  });

  it.each([
    ['result', () => 'first attempt', 'first attempt'],
    ['exception', () => Promise.reject(new Error('late')), 'second attempt'],
  ])("settles a write once when the first attempt's %s comes during the second", async (_, ending, text) => {
    const { deploy, shop, id, wake, told } = await orphan([keyedRefund(), 'Done.']);
    travel(30_000);
    let first;
    shop.onRefund = async () => {
      first = wake(ending());
      await new Promise((resolve) => setImmediate(resolve));
      return 'second attempt';
    };
    await deploy().resume(id, { actor: ann });
    await first;
    const journal = await deploy().journal(id, { actor: ann });
    expect([told(), journal.filter(({ type }) => type === 'call_settled').length]).toEqual([[text], 1]);
  });

  it.each([
    ['only now', false, true],
    ['only then', true, false],
  ])('has no write tried again that is idempotent %s', async (_, then, now) => {
    const [end, starts] = [latch(), [] as string[]];
    const payments = (idempotent: boolean) => {
      class Payments {
        @Tool({ description: 'Pays.' })
        @Write({ idempotent })
        pay(@ToolCtx() ctx: ToolContext) {
          return starts.push(ctx.runId) === 1 && end.reached;
        }
      }
      return { tools: [new Payments()], policy: allow };
    };
    const { ask, deploy } = open([toolCall('pay', {}), 'Someone must check.'], payments(then));
    const first = ask();
    await until(() => starts.length);
    travel(30_000);
    const run = await deploy(payments(now)).resume(starts[0], { actor: ann });
    expect([outcomes(run), starts.length]).toEqual([['unknown'], 1]);
    end.release();
    await first;
  });

  it('has its idempotent write left to the next worker by one that is stopped', async () => {
    const { deploy, id, wake, get } = await orphan([keyedRefund(), 'Done.']);
    const stop = new AbortController();
    travel(30_000);
    await deploy({ policy: () => (stop.abort(), never()) }).admin.recover({ signal: stop.signal });
    expect(outcomes(await get())).toEqual(['pending']);
    expect(outcomes(await deploy().resume(id, { actor: ann }))).toEqual(['succeeded']);
    await wake();
  });

  it('starts no further write when it wakes to find a new owner', async () => {
    const { deploy, shop, id, wake } = await orphan([[keyedRefund(1), refund(2)], 'Done.']);
    travel(30_000);
    let [first, meanwhile]: any[] = [];
    shop.onRefund = async () => {
      if (first) return;
      first = wake();
      await new Promise((resolve) => setImmediate(resolve));
      meanwhile = shop.amounts;
    };
    await deploy().resume(id, { actor: ann });
    await first;
    expect([meanwhile, shop.amounts]).toEqual([
      [1, 1],
      [1, 1, 2],
    ]);
  });

  it('has an idempotent write started three times at most', async () => {
    const { deploy, shop, id, wake } = await orphan([keyedRefund(), 'Someone must check.']);
    const end = latch();
    shop.onRefund = () => end.reached;
    const stalled: Promise<unknown>[] = [];
    for (const starts of [2, 3]) {
      travel(30_000);
      stalled.push(deploy().admin.recover());
      await until(() => shop.refunds.length === starts);
    }
    travel(30_000);
    expect([outcomes(await deploy().resume(id, { actor: ann })), shop.refunds.length]).toEqual([
      ['unknown'],
      3,
    ]);
    end.release();
    await Promise.all([...stalled, wake()]);
  });

  it.each([
    [true, 'succeeds', 1],
    [false, 'succeeds', 2],
    [true, 'fails', 2],
  ])('has the last word when an operator said happened: %s and it %s', async (happened, ending, records) => {
    const { deploy, id, wake, get } = await orphan([refund(), 'Someone must check.']);
    travel(30_000);
    const { calls } = await deploy().resume(id, { actor: ann });
    await deploy().admin.reconcile(id, calls[0].id, { by: max, happened });
    await wake(ending === 'fails' ? Promise.reject(new ToolFailure('No.')) : 'done');
    expect(outcomes(await get())).toEqual([ending === 'fails' ? 'failed' : 'succeeded']);
    const journal = await deploy().journal(id, { actor: ann });
    expect(journal.filter(({ type }) => type === 'call_reconciled')).toHaveLength(records);
  });

  it("does not undo an operator's finding with a late exception", async () => {
    const { deploy, id, wake } = await orphan([refund(), 'Someone must check.']);
    travel(30_000);
    const { calls } = await deploy().resume(id, { actor: ann });
    await deploy().admin.reconcile(id, calls[0].id, { by: max, happened: true });
    expect(outcomes(await wake(Promise.reject(new Error('reset'))))).toEqual(['succeeded']);
  });

  it('has its write listed as unknown by a worker that gives up on the run', async () => {
    const { deploy, store, id, wake, get } = await orphan([[refund(1), refund(2)]]);
    const claims = Array.from(
      { length: 8 },
      (_, n) => ({ type: 'claimed', owner: `dead ${n}`, at: 1 }) as const,
    );
    const { events } = (await store.read(id, 0))!;
    await store.append(id, events.length, claims, {
      runner: 'shop',
      due: { at: 1 },
      finished: false,
      approvals: [],
    });
    await deploy().admin.recover();
    expect(outcomes(await get())).toEqual(['unknown', 'pending']);
    expect((await deploy().admin.unknownOutcomes()).items).toHaveLength(1);
    await wake();
  });

  it("does not take one attempt's failure for the outcome of both", async () => {
    const { deploy, shop, id, wake } = await orphan([keyedRefund(), 'Someone must check.']);
    shop.onRefund = () => Promise.reject(new ToolFailure('Already refunded.'));
    travel(30_000);
    expect(outcomes(await deploy().resume(id, { actor: ann }))).toEqual(['unknown']);
    expect(outcomes(await wake(Promise.reject(new ToolFailure('No.'))))).toEqual(['unknown']);
  });
});

describe('a store that fails', () => {
  function failing(type: string, times: number, { lands = false } = {}) {
    return intercepted(memoryStore(), async (types, append) => {
      if (!types.includes(type) || times-- <= 0) return append();
      if (lands) await append();
      throw new Error('connection lost');
    });
  }

  it('before a handler keeps it from running, and the run can be resumed', async () => {
    const { ask, runner, shop } = open([refund(), 'Done.'], { store: failing('write_started', 1) });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    await expect(runner.resume(run.id, { actor: ann })).rejects.toMatchObject({
      name: 'RunFailedError',
      cause: { message: 'connection lost' },
    });
    expect(shop.refunds).toEqual([]);
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['succeeded']);
  });

  it('after a handler does not lose its result', async () => {
    const { ask, shop, told } = open([refund(), 'Done.'], {
      policy: allow,
      store: failing('call_settled', 3),
    });
    expect([outcomes(await ask()), shop.amounts, told()]).toEqual([['succeeded'], [50], ['{"refunded":50}']]);
  });

  it('after a handler does not make a worker drop the run', async () => {
    const { ask, runner } = open([refund(), 'Done.'], { policy: allow, store: failing('call_settled', 1) });
    const { id } = await ask({ background: true });
    await runner.admin.recover();
    expect((await runner.get(id, { actor: ann })).status).toBe('completed');
  });

  it('after a handler threw does not lose the reference to its exception', async () => {
    const { ask, shop, told } = open([refund(), 'Someone must check.'], {
      policy: allow,
      store: failing('call_settled', 1),
    });
    shop.onRefund = boom;
    expect([outcomes(await ask()), told()]).toEqual([['unknown'], [expect.stringContaining('reference')]]);
  });

  it('for half a minute after a handler logs the result, and leaves the outcome unknown', async () => {
    const sleep = jest.spyOn(timers, 'setTimeout').mockResolvedValue(undefined);
    const { ask, runner, shop, logger } = open([refund(), 'Someone must check.'], {
      policy: allow,
      store: failing('call_settled', 15),
    });
    const error = await ask().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RunFailedError);
    expect(sleep.mock.calls.reduce((sum, [ms]) => sum + ms!, 0)).toBeGreaterThan(30_000);
    expect(logger.error).toHaveBeenCalledWith(
      expect.stringContaining(`ended as succeeded (key ${shop.keys[0]})`),
      error.cause,
    );
    expect([outcomes(await runner.resume(error.run.id, { actor: ann })), shop.amounts]).toEqual([
      ['unknown'],
      [50],
    ]);
  });

  it('after committing goes unnoticed although someone has written since', async () => {
    const store = intercepted(memoryStore(), async (types, append) => {
      const landed = await append();
      if (!types.includes('write_started')) return landed;
      await runner.reject(run.pending[1].id, { by: max });
      throw new Error('connection lost');
    });
    const { ask, runner } = open([[refund(1), refund(2)], 'Done.'], { store });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['succeeded', 'denied']);
  });

  it.each(['started', 'write_started', 'call_settled', 'rested'])(
    'after committing %s goes unnoticed',
    async (type) => {
      const { ask, shop } = open([refund(), 'Done.'], {
        policy: allow,
        store: failing(type, 1, { lands: true }),
      });
      expect([outcomes(await ask()), shop.amounts]).toEqual([['succeeded'], [50]]);
    },
  );

  it('at the very start fails the run before any request', async () => {
    await expect(open([], { store: failing('started', 1) }).ask()).rejects.toThrow(RunFailedError);
  });
});
