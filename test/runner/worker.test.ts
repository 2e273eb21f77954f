import { AsyncLocalStorage } from 'node:async_hooks';
import { memoryStore, RunConflictError, RunFailedError } from 'toolgate';
import {
  allow,
  ann,
  fakeTimers,
  HOUR,
  intercepted,
  latch,
  max,
  open,
  outcomes,
  refund,
  travel,
  until,
} from '../support/shop';

const down = { error: { status: 529 } };

describe('the worker', () => {
  it("carries a run on at once after a local decision, outside the approver's async context", async () => {
    const { ask, runner, shop } = open([refund(), 'Done.']);
    const session = new AsyncLocalStorage<string>();
    const seen = latch<unknown>();
    shop.onRefund = (_, ctx) => seen.release([session.getStore(), ctx.actor]);
    const run = await ask();
    const worker = runner.startWorker({ pollMs: HOUR });
    await session.run('manager', () => runner.approve(run.pending[0].id, { by: max }));
    expect(await seen.reached).toEqual([undefined, ann]);
    expect((await runner.resume(run.id, { actor: ann })).text).toBe('Done.');
    await worker.stop();
  });

  it('finds what another replica left, a bounded number at a time, through a store outage', async () => {
    const store = memoryStore();
    jest.spyOn(store, 'due').mockRejectedValueOnce(new Error('down'));
    let [running, most] = [0, 0];
    const slow = async () => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 20));
      running--;
      return 'Done.';
    };
    const { ask, deploy, runner, logger } = open(slow, { store });
    const runs = await Promise.all([1, 2, 3, 4, 5].map(() => ask({ background: true })));
    expect(runs.map(({ status }) => status)).toEqual(Array(5).fill('running'));
    await expect(runner.send(runs[0].id, { input: 'Hi', actor: ann })).rejects.toThrow(RunConflictError);
    const worker = deploy().startWorker({ pollMs: 5, concurrency: 2 });
    for (const { id } of runs)
      await until(async () => (await runner.get(id, { actor: ann })).status === 'completed');
    await worker.stop();
    expect([most, logger.error.mock.calls.length]).toEqual([2, 1]);
  });

  it('stops gracefully: it sees a write through and leaves the rest to the next worker', async () => {
    const { ask, runner, shop } = open([[refund(1), refund(2)], 'Done.'], { policy: allow });
    const [started, finish] = [latch(), latch()];
    shop.onRefund = () => (started.release(), finish.reached);
    const worker = runner.startWorker();
    const { id } = await ask({ background: true });
    await started.reached;
    const stopped = worker.stop();
    finish.release();
    await stopped;
    expect(await runner.get(id, { actor: ann })).toMatchObject({
      status: 'running',
      calls: [{ outcome: 'succeeded' }, { outcome: 'pending' }],
    });
    expect(await runner.admin.due()).toEqual({ items: [id] });
    expect([await runner.admin.recover({ runId: id }), await runner.admin.recover({ runId: id })]).toEqual([
      1, 0,
    ]);
    expect(shop.amounts).toEqual([1, 2]);
  });

  it('tries a failing run 8 times, with pauses, and then leaves it to resume', async () => {
    const { ask, runner, claude } = open([...Array(8).fill(down), 'Done.']);
    const { id } = await ask({ background: true });
    await runner.admin.recover();
    expect(await runner.admin.due()).toEqual({ items: [] });
    for (let pass = 0; pass < 12; pass++) {
      travel(HOUR);
      await runner.admin.recover();
    }
    expect(claude.requests).toHaveLength(8);
    expect((await runner.resume(id, { actor: ann })).text).toBe('Done.');
  });

  it('does not retry a request that the API refused, or a failure that the caller was told of', async () => {
    const { ask, runner } = open([{ error: { status: 400 } }, down]);
    await ask({ background: true });
    await runner.admin.recover();
    await expect(ask()).rejects.toThrow(RunFailedError);
    travel(HOUR);
    expect(await runner.admin.due()).toEqual({ items: [] });
  });

  it('does not lose a decision to a resume that failed', async () => {
    let failures = 1;
    const store = intercepted(memoryStore(), (types, append) =>
      types.includes('write_started') && failures-- > 0 ? Promise.reject(new Error('down')) : append(),
    );
    const { ask, runner, shop } = open([refund(), 'Done.'], { store });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    await expect(runner.resume(run.id, { actor: ann })).rejects.toThrow(RunFailedError);
    travel(1000);
    await runner.admin.recover();
    expect(shop.amounts).toEqual([50]);
  });

  it('gives up on a run that keeps killing its owners', async () => {
    const { ask, runner, store, logger } = open([]);
    const { id } = await ask({ background: true });
    const claims = Array.from(
      { length: 8 },
      (_, n) => ({ type: 'claimed', owner: `dead ${n}`, at: 1 }) as const,
    );
    await store.append(id, 3, claims, { runner: 'shop', due: { at: 1 }, finished: false, approvals: [] });
    await runner.admin.recover();
    expect((await runner.get(id, { actor: ann })).status).toBe('failed');
    expect(logger.error).toHaveBeenCalledWith(expect.stringContaining('8 times'));
  });

  it('leaves a slow owner its run for as long as it renews the lease', async () => {
    const { ask, deploy, shop, store } = open([refund(), 'Done.'], {
      policy: allow,
      limits: { leaseMs: 60 },
    });
    const renew = jest.spyOn(store, 'renew');
    const start = Date.now();
    jest.spyOn(Date, 'now').mockImplementation(() => start + 40 * renew.mock.calls.length);
    shop.onRefund = async () => {
      await until(() => renew.mock.calls.length >= 3);
      return deploy().admin.recover();
    };
    const run = await ask();
    expect(outcomes(run)).toEqual(['succeeded']);
    expect(run.messages[2].content).toMatchObject([{ content: '0' }]);
  });

  it('is asked for when a decision lies unattended', async () => {
    const { ask, runner, logger } = open([refund()]);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    await runner.get(run.id, { actor: ann });
    expect(logger.warn).not.toHaveBeenCalled();
    travel(10_000);
    await runner.get(run.id, { actor: ann });
    await runner.approvals({ by: max });
    expect(logger.warn).toHaveBeenCalledTimes(1);
    expect(logger.warn).toHaveBeenCalledWith(expect.stringMatching(/resume.*startWorker/));
  });

  it.each([
    ['nothing', 1],
    ['another replica', 0],
  ])('is asked for by a timer when %s carries the run on: %i times', async (_, warnings) => {
    const { ask, runner, deploy, logger } = open([refund(), ...(warnings ? [] : ['Done.'])]);
    const run = await ask();
    fakeTimers();
    jest.replaceProperty(process, 'env', { NODE_ENV: 'development' });
    await runner.approve(run.pending[0].id, { by: max });
    if (!warnings) await deploy().admin.recover();
    jest.advanceTimersByTime(60_000);
    await new Promise((resolve) => setImmediate(resolve));
    expect(logger.warn).toHaveBeenCalledTimes(warnings);
  });
});
