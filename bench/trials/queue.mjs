import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Queue } from 'bullmq';
import { postgresStore, Verdict } from 'toolgate';
import { connectQueue } from 'toolgate/bullmq';
import { runnerOf } from '../runners/toolgate.mjs';
import { scratchPostgres } from '../work/scratch-postgres.mjs';
import { stage } from '../work/stage.mjs';
import { ACTOR } from '../work/toolgate-options.mjs';
import { QUESTION } from '../work/tools.mjs';

const SUBMITTERS = 8;

/** Hands runs to worker processes through BullMQ. The clock runs from the first hand-over to the last reply. */
export async function prepare(params) {
  const { pool, schema, close } = await scratchPostgres(params.postgres);
  const { answer, ledger, settings } = stage(params);
  const runner = runnerOf(settings, {
    name: 'bench',
    store: postgresStore(pool),
    policy: () => Verdict.allow(),
  });
  const where = { connection: { url: params.redis }, prefix: schema };
  const queue = connectQueue(runner, where);
  const script = new URL('queue-process.mjs', import.meta.url);
  const workers = Array.from({ length: params.workers }, () =>
    fork(script, [JSON.stringify({ ...params, schema, where })]),
  );
  await Promise.all(workers.map((worker) => once(worker, 'message')));
  let hear;
  for (const worker of workers) worker.on('message', (news) => hear(news));

  async function measure(runs) {
    const counts = { write: 0, answer: 0 };
    const answered = new Promise((resolve) => {
      hear = (news) => ++counts[news] === runs && news === 'answer' && resolve();
    });
    const started = performance.now();
    const ids = [];
    let left = runs;
    const submit = async () => {
      while (left-- > 0) ids.push((await runner.run({ input: QUESTION, actor: ACTOR, background: true })).id);
    };
    await Promise.all([answered, ...Array.from({ length: SUBMITTERS }, submit)]);
    const msARun = (performance.now() - started) / runs;

    for (const id of ids) assert.equal((await runner.resume(id, { actor: ACTOR })).text, answer);
    assert.deepEqual(counts, { write: runs, answer: runs });
    ledger.settle(0);
    return msARun;
  }
  return {
    warmUp: () => measure(100 * params.workers),
    async round() {
      return { usualMs: await measure(params.runs), tenfoldMs: await measure(params.runs * 10) };
    },
    async close() {
      await Promise.all(workers.map((worker) => (worker.disconnect(), once(worker, 'exit'))));
      await queue.stop();
      await new Queue('toolgate-bench', where).obliterate({ force: true });
      await close();
    },
  };
}
