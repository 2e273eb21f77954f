import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { memoryStore, ToolConfigError, ToolRunner } from 'toolgate';
import { connectQueue, startQueueWorker } from 'toolgate/bullmq';
import { scriptedClaude } from 'toolgate/testing';
import { actor, ann, asking, onEachDatabase, refundOutcomes, until } from '../durability/deployment';
import { scratchFiles } from '../support/scratch-files';
import { describeRedis, redisUrl } from '../support/servers';
import { redisLink } from './redis-link';

const { refundRunner } = require('../durability/refund-app.cjs');
const { readLines } = require('../durability/start-replica.cjs');

const newFile = scratchFiles();
const NEVER = 3_600_000;

test.each([
  [{}, /needs a `connection`/],
  [{ connection: 'redis://localhost' }, /needs a `connection`/],
  [{ concurrency: 0 }, /`concurrency` must be a whole number/],
  [{ pollMs: '5' }, /`pollMs` must be a whole number/],
  [{ prefix: 5 }, /`prefix` must be a string/],
  [{ logger: { log() {} } }, /`logger` must be an object with warn and error/],
  [{ queue: 'runs' }, /no queue option `queue`/],
])('refuses the options %j', (options: any, message) => {
  const start = () => startQueueWorker(refundRunner({ store: memoryStore() }), options);
  expect(start).toThrow(ToolConfigError);
  expect(start).toThrow(message);
});

describeRedis('with Redis', () => {
  const connection = { url: redisUrl };
  let prefix: string;
  let jobs: Queue;
  beforeEach(() => {
    prefix = `test-${randomUUID()}`;
    jobs = new Queue('toolgate-refunds', { connection, prefix });
  });
  afterEach(async () => {
    await jobs.obliterate({ force: true });
    await jobs.close();
  });

  describe('in one process', () => {
    const logger = { warn: jest.fn(), error: jest.fn() };
    const running: { stop(): Promise<void> }[] = [];
    let store, ledger, web;
    const replica = (options = {}) => refundRunner({ store, ledger, logger, ...options });
    const keep = (started) => (running.push(started), started);
    const connect = (options = {}) => keep(connectQueue(web, { connection, prefix, logger, ...options }));
    const work = (options = {}, runner = replica()) =>
      keep(startQueueWorker(runner, { connection, prefix, logger, pollMs: NEVER, ...options }));
    const handOver = (order, ...amounts) => web.run({ ...asking(order, ...amounts), background: true });
    const reaching = (status, { id }) =>
      until(async () => {
        const run = await web.get(id, { actor });
        return run.status === status && run;
      });

    beforeEach(() => {
      jest.clearAllMocks();
      [store, ledger] = [memoryStore(), newFile('jsonl')];
      web = replica();
    });
    afterEach(() => Promise.all(running.splice(0).map((started) => started.stop())));

    test('a request returns at once, and leaves a job that holds only the run id', async () => {
      const queue = connect();
      const run = await handOver('a', 5);
      expect([run.status, run.calls]).toEqual(['running', []]);
      await queue.stop();
      expect((await jobs.getJobs()).map(({ data }) => data)).toEqual([{ runId: run.id }]);
    });

    test('jobs carry a run to its approval and on, outside the approver’s context, and are then removed', async () => {
      const context = new AsyncLocalStorage();
      const seen: unknown[] = [];
      work({}, replica({ reach: async () => seen.push(context.getStore()) }));
      connect();
      const { id, pending } = await reaching('awaiting_approval', await handOver('a', 500));
      await context.run('approver', () => web.approve(pending[0].id, { by: ann }));
      expect(refundOutcomes(await reaching('completed', { id }))).toEqual(['succeeded']);
      expect(seen).toEqual([undefined, undefined]);
      await until(async () => Object.values(await jobs.getJobCounts()).every((count) => count === 0));
    });

    test('takes any runner name, the default prefix and a client of the app’s, which it leaves open', async () => {
      const client = new Redis(redisUrl, { maxRetriesPerRequest: null });
      const model = 'claude-opus-5-6';
      web = new ToolRunner({
        name: `a:b ${prefix}`,
        client: scriptedClaude(['Hello.']).client,
        model,
        tools: [],
        store,
      });
      const worker = startQueueWorker(web, { connection: client, pollMs: NEVER });
      await reaching('completed', await handOver('a', 5));
      await worker.stop();
      const keys = await client.keys(`bull:toolgate-a%3Ab%20${prefix}:*`);
      expect(keys).not.toEqual([]);
      await client.del(keys);
      await client.quit();
    });

    test('a run whose job was lost is found, and so is an approval that expires', async () => {
      work({ pollMs: 30 }, replica({ deploy: { expiresInMs: 50 } }));
      await setTimeout(50);
      expect(refundOutcomes(await reaching('completed', await handOver('a', 5, 500)))).toEqual([
        'succeeded',
        'expired',
      ]);
    });

    test('repeated, late and malformed jobs do nothing', async () => {
      const [once, waiting] = [await handOver('once', 5), await web.run(asking('waiting', 500))];
      const flood = async (...data: unknown[]) => {
        await jobs.addBulk([...data, ...data, ...data, ...data].map((one) => ({ name: 'run', data: one })));
        await until(async () => (await jobs.getJobCountByTypes('waiting', 'active')) === 0);
      };
      work();
      work();
      await flood({ runId: once.id });
      await reaching('completed', once);
      const unqueued = await handOver('unqueued', 5);
      const journals = () =>
        Promise.all([once, waiting, unqueued].map(({ id }) => web.journal(id, { actor })));
      const before = await journals();
      await flood({ runId: once.id }, { runId: waiting.id }, { runId: 'run_gone' }, { runId: 7 }, {});
      expect(await journals()).toEqual(before);
      expect(readLines(ledger)).toHaveLength(1);
      expect(logger.error).not.toHaveBeenCalled();
    });

    test('a backlog gets one job a run, however often it is swept', async () => {
      await jobs.pause();
      for (let count = 0; count < 120; count++) await handOver(`${count}`, 5);
      work({ pollMs: 5 });
      await until(async () => (await jobs.count()) >= 120);
      await setTimeout(100);
      expect(await jobs.count()).toBe(120);
      expect(readLines(ledger)).toEqual([]);
      await jobs.resume();
      await until(() => readLines(ledger).length === 120);
    });

    test('stopping sees the write that has begun through, and queues the rest for another worker', async () => {
      let finish!: () => void;
      const first = work(
        {},
        replica({
          reach: (point) =>
            point === 'before the effect' && new Promise<void>((resolve) => (finish = resolve)),
        }),
      );
      const run = await handOver('a', 5, 6);
      await jobs.add('run', { runId: run.id });
      await until(() => finish);
      // With its other slots idle, the worker is waiting for the next job.
      await until(async () => (await jobs.getWorkers()).some(({ flags }) => flags.includes('b')));
      const stopped = first.stop();
      expect(await Promise.race([stopped, setTimeout(100, 'working')])).toBe('working');
      const meanwhile = await jobs.add('run', { runId: 'run_other' });
      await setTimeout(100);
      finish();
      await stopped;
      expect(refundOutcomes(await web.get(run.id, { actor }))).toEqual(['succeeded', 'pending']);
      expect(await meanwhile.getState()).toBe('waiting');
      expect((await jobs.getWaiting()).map(({ data }) => data)).toContainEqual({ runId: run.id });
      expect(await jobs.getActiveCount()).toBe(0);
      work();
      expect(refundOutcomes(await reaching('completed', run))).toEqual(['succeeded', 'succeeded']);
    });

    test('requests and decisions go through while Redis is away, and the work follows when it is back', async () => {
      const link = await redisLink();
      link.cut();
      connect({ connection: link.connection });
      work({ connection: link.connection });
      const { id, pending } = await web.run(asking('a', 500));
      await web.approve(pending[0].id, { by: ann });
      const handed = await handOver('b', 5);
      await until(() => logger.warn.mock.calls.length === 2);
      expect(readLines(ledger)).toEqual([]);
      link.mend();
      await Promise.all([reaching('completed', { id }), reaching('completed', handed)]);
      expect(logger.warn).toHaveBeenCalledTimes(2);
      link.close();
    });
  });

  onEachDatabase(({ start, effects }) => {
    test('workers in several processes share the runs, and one that is killed loses none', async () => {
      const [web, victim, other] = [start(), start({ leaseMs: 300 }), start()];
      const settings = { connection, prefix, pollMs: 100, concurrency: 4 };
      const orders = Array.from({ length: 20 }, (_, index) => `${index}`);
      const runs = await Promise.all(
        orders.map((order) => web.call('run', { ...asking(order, 5), background: true })),
      );
      await victim.trap({ at: 'after the effect', signal: 'SIGKILL' });
      await victim.call('startQueueWorker', settings);
      await victim.ended;
      await other.call('startQueueWorker', settings);
      const outcomes: string[] = [];
      for (const [index, { id }] of runs.entries()) {
        await until(async () => (await web.call('get', id, { actor })).status === 'completed');
        const [outcome] = refundOutcomes(await web.call('get', id, { actor }));
        expect(outcome === 'unknown' ? [0, 1] : [1]).toContain(effects(orders[index]).length);
        outcomes.push(outcome);
      }
      expect(new Set(outcomes)).toEqual(new Set(['succeeded', 'unknown']));
    });
  });
});
