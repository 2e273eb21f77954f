import { setTimeout } from 'node:timers/promises';
import { actor, ann, asking, bob, onEachDatabase, refundOutcomes, until } from './deployment';

const DAY = 86_400_000;
const orders = (count: number) => Array.from({ length: count }, (_, index) => `order ${index}`);

onEachDatabase(({ start, effects }) => {
  test('replicas that start together on an empty database make one run of one request', async () => {
    const replicas = [start(), start(), start(), start()];
    await Promise.all(replicas.map((replica) => replica.call('reached')));
    const request = { ...asking('a', 5), requestId: 'once' };
    const runs = await Promise.all(replicas.map((replica) => replica.call('run', request)));
    expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
    expect(effects('a')).toHaveLength(1);
  });

  test('two processes that decide and resume at once agree on one decision and at most one refund', async () => {
    const [one, two] = [start(), start()];
    for (const [index, order] of orders(12).entries()) {
      const { id, pending } = await one.call('run', asking(order, 500));
      const isOpposed = index % 2 === 1;
      const answers = await Promise.allSettled([
        one.call('approve', pending[0].id, { by: ann }),
        two.call(isOpposed ? 'reject' : 'approve', pending[0].id, { by: index % 4 ? bob : ann }),
      ]);
      const seen = answers.map((answer) =>
        answer.status === 'fulfilled' ? answer.value.status : answer.reason.name,
      );
      const approved = seen[0] === 'approved';
      expect(seen).toEqual(
        !isOpposed
          ? ['approved', 'approved']
          : approved
            ? ['approved', 'RunConflictError']
            : ['RunConflictError', 'rejected'],
      );
      const runs = await Promise.all([one, two].map((replica) => replica.call('resume', id, { actor })));
      for (const run of runs) expect(refundOutcomes(run)).toEqual([approved ? 'succeeded' : 'denied']);
      expect(effects(order)).toHaveLength(approved ? 1 : 0);
    }
  });

  test('an owner frozen past its lease starts no second refund, and its late result is recorded', async () => {
    const [owner, other] = [start({ leaseMs: 300 }), start()];
    for (const [at, meanwhile] of [
      ['before write_started', 'succeeded'],
      ['before the effect', 'unknown'],
      ['after the effect', 'unknown'],
    ]) {
      const { id, pending } = await other.call('run', asking(at, 500));
      await other.call('approve', pending[0].id, { by: ann });
      const { sprung } = await owner.trap({ at, signal: 'SIGSTOP' });
      const resumed = owner.call('resume', id, { actor });
      await sprung;
      const takenOver = await other.call('resume', id, { actor });
      expect([takenOver.status, ...refundOutcomes(takenOver)]).toEqual(['completed', meanwhile]);

      owner.wake();
      await resumed;
      const run = await other.call('get', id, { actor });
      expect(refundOutcomes(run)).toEqual(['succeeded']);
      expect(run.messages).toEqual(takenOver.messages);
      expect(effects(at)).toHaveLength(1);
      expect((await other.call('unknownOutcomes')).items).toEqual([]);
    }
  });

  test('a replica whose clock is days ahead neither takes a live lease nor expires an approval', async () => {
    const [behind, ahead] = [start({ skewMs: -3 * DAY, leaseMs: 1500 }), start({ skewMs: 3 * DAY })];
    const { id, pending } = await behind.call('run', asking('a', 500));
    expect(Math.abs(Date.parse(pending[0].expiresAt) - DAY - Date.now())).toBeLessThan(60_000);
    expect(await ahead.call('recover')).toBe(0);
    expect((await ahead.call('approvals', { by: ann })).items).toEqual(pending);
    await ahead.call('approve', pending[0].id, { by: ann });

    // The write outlasts the lease, which only renewals keep alive.
    const { sprung } = await behind.trap({ at: 'before the effect', waitMs: 2000 });
    const resumed = behind.call('resume', id, { actor });
    await sprung;
    await ahead.call('startWorker', { pollMs: 20 });
    expect(refundOutcomes(await resumed)).toEqual(['succeeded']);
    expect(await ahead.call('reached')).toEqual(['before voted', 'after voted']);
    expect(effects('a')).toHaveLength(1);
  });

  test('a replica whose clock is days behind still sees an approval expire', async () => {
    const [ahead, behind] = [
      start({ skewMs: 3 * DAY, deploy: { expiresInMs: 100 } }),
      start({ skewMs: -3 * DAY }),
    ];
    const { id } = await ahead.call('run', asking('a', 500));
    const { approvalId } = (await ahead.call('journal', id, { actor })).find(
      ({ type }) => type === 'approval_opened',
    );
    await setTimeout(150);
    await expect(behind.call('approve', approvalId, { by: ann })).rejects.toMatchObject({
      name: 'RunConflictError',
    });
    await behind.call('startWorker', { pollMs: 20 });
    await until(async () => (await behind.call('get', id, { actor })).status === 'completed');
    expect(refundOutcomes(await behind.call('get', id, { actor }))).toEqual(['expired']);
    expect(effects('a')).toEqual([]);
  });
});
