import { Queue } from 'bullmq';
import { messageOf, ToolConfigError } from '../domain/errors';
import type { Logger } from '../domain/logger';
import type { ToolRunner } from '../runner/tool-runner';
import { endsInTime } from './ends-in-time';
import { checkOptions, type RunQueueOptions } from './queue-options';

/**
 * Hands the queue each run that this process makes due: one started with `background: true`, or decided here. It works
 * no run itself. No request waits for Redis; a job that is never delivered is made again by a worker.
 *
 * @example
 * const queue = connectQueue(runner, { connection: { url: redisUrl } });
 * const run = await runner.run({ input, actor, background: true });
 * await queue.stop();
 */
export function connectQueue(runner: ToolRunner, options: RunQueueOptions): { stop(): Promise<void> } {
  checkOptions(options, []);
  const queue = new RunQueue(runner, options);
  return { stop: () => queue.stop() };
}

export interface RunJob {
  readonly runId: string;
}

const MOST_UNSENT = 10_000;
const WARNING_PAUSE_MS = 60_000;
/** A run that has a waiting job gets no second one for this long. */
const DEDUPLICATION_MS = 60_000;

/** The sending side. A job is only a hint to look at a run: the store says what is due, so any job may be dropped. */
export class RunQueue {
  readonly name: string;
  private readonly queue: Queue<RunJob>;
  private readonly logger: Logger;
  private readonly unsubscribe: () => void;
  private readonly unsent = new Set<string>();
  private sending: Promise<void> | undefined;
  private stopping: Promise<void> | undefined;
  private warnedAt = -Infinity;

  constructor(runner: ToolRunner, { connection, prefix, logger = console }: RunQueueOptions) {
    if (!runner?.name)
      throw new ToolConfigError('The queue needs a ToolRunner that has a `name` and a `store`.');
    this.name = `toolgate-${encodeURIComponent(runner.name.toWellFormed())}`;
    this.logger = logger;
    this.queue = new Queue(this.name, { connection, prefix });
    this.queue.on('error', this.warn);
    this.unsubscribe = runner.admin.onDue((runId) => this.add(runId));
  }

  add(runId: string): void {
    if (this.stopping || this.unsent.size >= MOST_UNSENT) return;
    this.unsent.add(runId);
    this.sending ??= this.send();
  }

  /** Lets the run have a new job, though its last may stay active for long, or with a worker that has died. */
  release(runId: string): void {
    this.queue.removeDeduplicationKey(runId).catch(this.warn);
  }

  stop(): Promise<void> {
    return (this.stopping ??= this.close());
  }

  readonly warn = (error: unknown): void => {
    if (this.stopping || performance.now() - this.warnedAt < WARNING_PAUSE_MS) return;
    this.warnedAt = performance.now();
    const cause = messageOf(error);
    this.logger.warn(
      `toolgate: queue ${this.name} has a fault, and its runs wait in the store: ${cause}`,
      error,
    );
  };

  // One batch at a time, so that while Redis is away only a bounded set of ids piles up.
  private async send(): Promise<void> {
    while (this.unsent.size > 0) {
      const jobs = [...this.unsent].map((runId) => ({
        name: 'run',
        data: { runId },
        opts: {
          deduplication: { id: runId, ttl: DEDUPLICATION_MS },
          removeOnComplete: true,
          removeOnFail: true,
        },
      }));
      this.unsent.clear();
      await this.queue.addBulk(jobs).catch(this.warn);
    }
    this.sending = undefined;
  }

  private async close(): Promise<void> {
    this.unsubscribe();
    await endsInTime(this.sending);
    this.unsent.clear();
    if (!(await endsInTime(this.queue.close()))) await endsInTime(this.queue.disconnect());
  }
}
