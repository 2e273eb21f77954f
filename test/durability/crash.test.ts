import { scratchFiles } from '../support/scratch-files';
import { actor, ann, asking, onEachDatabase, refundOutcomes, until } from './deployment';

const { readLines } = require('./start-replica.cjs');
const newFile = scratchFiles();
const leaseMs = 300;

/** A client that asks for a refund, has it approved once the mail about it has come, and sees it through. Every step is safe to repeat. */
async function refund(replica, order: string, mailbox?: string) {
  const { id } = await replica.call('run', { ...asking(order, 500), requestId: order });
  const { pending } = await until(async () => {
    const run = await replica.call('resume', id, { actor });
    return (!mailbox || readLines(mailbox).some(({ runId }) => runId === id)) && run;
  });
  for (const approval of pending) await replica.call('approve', approval.id, { by: ann });
  return replica.call('resume', id, { actor });
}

onEachDatabase(({ start, effects }) => {
  test('a process killed at any point around a journal write or the effect never refunds twice', async () => {
    const deploy = { mailbox: newFile('jsonl') };
    const survivor = start({ deploy });
    await refund(survivor, 'undisturbed');
    const points: string[] = await survivor.call('reached');
    const indexOf = (side: string, event: string) =>
      points.findIndex((point) => point.startsWith(side) && point.includes(event));
    const [started, happened] = [indexOf('after', 'write_started'), indexOf('after', 'the effect')];
    expect(started).toBe(happened - 2);
    const recorded = happened + 2;
    expect(points[recorded]).toMatch(/^after call_settled/);

    let victim = start({ leaseMs, deploy });
    for (const [index, point] of points.entries()) {
      const order = `${index}: ${point}`;
      const next = start({ leaseMs, deploy });
      await victim.trap({ at: index + 1, signal: 'SIGKILL' });
      await expect(refund(victim, order)).rejects.toMatchObject({ name: 'ReplicaGone' });
      victim = next;

      const run = await refund(survivor, order, deploy.mailbox);
      const isUnknown = index >= started && index < recorded;
      const { items } = await survivor.call('unknownOutcomes');
      const journal = await survivor.call('journal', run.id, { actor });
      expect({
        point,
        status: run.status,
        outcomes: refundOutcomes(run),
        refunds: effects(order).length,
        listed: items.some(({ runId }) => runId === run.id),
        votes: journal.filter(({ type }) => type === 'voted').length,
      }).toEqual({
        point,
        status: 'completed',
        outcomes: [isUnknown ? 'unknown' : 'succeeded'],
        refunds: isUnknown && index < happened ? 0 : 1,
        listed: isUnknown,
        votes: 1,
      });
    }
  }, 180_000);

  test('a worker finds the run of a killed process, and an operator settles its unknown outcome', async () => {
    const [victim, worker] = [start({ leaseMs }), start()];
    await victim.trap({ at: 'after the effect', signal: 'SIGKILL' });
    await expect(victim.call('run', asking('a', 5, 6))).rejects.toMatchObject({ name: 'ReplicaGone' });
    await worker.call('startWorker', { pollMs: 50 });
    const { runId, callId, idempotencyKey } = await until(
      async () => (await worker.call('unknownOutcomes')).items[0],
    );
    const get = () => worker.call('get', runId, { actor });
    await until(async () => (await get()).status === 'completed');
    expect(refundOutcomes(await get())).toEqual(['unknown', 'denied']);
    expect(effects('a')).toEqual([{ order: 'a', amount: 5, key: idempotencyKey }]);

    await worker.call('reconcile', runId, callId, { by: ann, happened: true });
    expect(refundOutcomes(await get())).toEqual(['succeeded', 'denied']);
    expect((await worker.call('unknownOutcomes')).items).toEqual([]);
  });

  test('an idempotent write is tried again after a kill, with the same key', async () => {
    const deploy = { idempotent: true };
    const [victim, survivor] = [start({ leaseMs, deploy }), start({ deploy })];
    await victim.trap({ at: 'after the effect', signal: 'SIGKILL' });
    await expect(refund(victim, 'a')).rejects.toMatchObject({ name: 'ReplicaGone' });
    expect(refundOutcomes(await refund(survivor, 'a'))).toEqual(['succeeded']);
    const [first, ...rest] = effects('a');
    expect(rest).toEqual([first]);
  });
});
