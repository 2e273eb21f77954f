import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'bullmq';
import type { ToolRunner } from '../runner/tool-runner';
import { endsInTime } from './ends-in-time';
import { checkOptions, type QueueWorkerOptions } from './queue-options';
import { RunQueue, type RunJob } from './run-queue';

// A job delivered twice does no harm, so a dead worker's jobs need not wait out BullMQ's cautious minute.
const QUICK_REDELIVERY = { lockDuration: 5000, stalledInterval: 2500 };

/**
 * Works the runs on the queue, in place of `runner.startWorker()`, and does what `connectQueue` does too. `stop` sees any
 * write that has begun through, and hands the rest of each run to another worker.
 *
 * @example
 * const worker = startQueueWorker(runner, { connection: { url: redisUrl }, concurrency: 20 });
 * process.once('SIGTERM', () => void worker.stop());
 */
export function startQueueWorker(runner: ToolRunner, options: QueueWorkerOptions): { stop(): Promise<void> } {
  checkOptions(options, ['concurrency', 'pollMs']);
  const { connection, prefix, concurrency = 8, pollMs = 5000, logger = console } = options;
  const stopper = new AbortController();
  const { signal } = stopper;
  setMaxListeners(0, signal);
  const queue = new RunQueue(runner, options);
  const working = new Set<Promise<unknown>>();

  async function work({ runId }: RunJob): Promise<void> {
    // Without an id, `recover` would be a pass over every run.
    if (typeof runId !== 'string' || !runId) return;
    queue.release(runId);
    if (signal.aborted) return queue.add(runId);
    const recovery = runner.admin.recover({ runId, signal }).catch((error: unknown) => {
      logger.error(`toolgate: run ${runId} could not be carried on.`, error);
    });
    working.add(recovery);
    await recovery;
    working.delete(recovery);
  }

  let worker: Worker<RunJob>;
  try {
    worker = new Worker<RunJob>(queue.name, (job) => work(job.data), {
      ...QUICK_REDELIVERY,
      connection,
      prefix,
      concurrency,
      autorun: false,
    });
  } catch (error) {
    void queue.stop();
    throw error;
  }
  worker.on('error', queue.warn);
  const takingJobs = worker.run().catch(queue.warn);
  const sweeping = sweep(runner, queue, pollMs, signal);

  // BullMQ's own graceful close would wait for ever for a Redis that is away.
  async function stop(): Promise<void> {
    await worker.pause(true);
    stopper.abort();
    // A paused worker still takes the one job that it was waiting for, which may be the run that it is handing on.
    worker.getBackend().disconnectBlocking(false).catch(queue.warn);
    await Promise.all([sweeping, ...working]);
    // The last jobs are marked done, and one that slipped in is queued again, while the queue is still open.
    await endsInTime(takingJobs);
    await queue.stop();
    await worker.close(true);
  }
  let stopping: Promise<void> | undefined;
  return { stop: () => (stopping ??= stop()) };
}

const PAGE_SIZE = 100;
const PAGES_PER_SWEEP = 10;

/** Queues what no process will announce: lost jobs, leases that ran out, expired approvals and retries. */
async function sweep(
  runner: ToolRunner,
  queue: RunQueue,
  pollMs: number,
  signal: AbortSignal,
): Promise<void> {
  // Kept between sweeps, so that a long backlog is gone through a part at a time.
  let cursor: string | undefined;
  while (!signal.aborted) {
    try {
      for (let pages = 0; pages < PAGES_PER_SWEEP; pages++) {
        const page = await runner.admin.due({ cursor, limit: PAGE_SIZE });
        for (const runId of page.items) queue.add(runId);
        if (!(cursor = page.cursor)) break;
      }
    } catch (error) {
      queue.warn(error);
    }
    await setTimeout(pollMs, undefined, { signal }).catch(() => {});
  }
}
