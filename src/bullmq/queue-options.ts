import type { ConnectionOptions } from 'bullmq';
import { ToolConfigError } from '../domain/errors';
import type { Logger } from '../domain/logger';
import { LONGEST_TIMER_MS } from '../domain/longest-timer';

/**
 * Where the queue is. Every process of one runner needs the same `connection` and `prefix`.
 *
 * @example
 * const options: RunQueueOptions = { connection: { url: process.env.REDIS_URL } };
 */
export interface RunQueueOptions {
  /** BullMQ's: options for Redis, or a client, which then stays yours to close. */
  readonly connection: ConnectionOptions;
  /** BullMQ's prefix for keys. */
  readonly prefix?: string | undefined;
  /** Hears of faults of Redis, and of runs that fail. The default is the console. */
  readonly logger?: Logger | undefined;
}

/**
 * Options of `startQueueWorker`.
 *
 * @example
 * const options: QueueWorkerOptions = { connection, concurrency: 20 };
 */
export interface QueueWorkerOptions extends RunQueueOptions {
  /** How many runs this process works at once. The default is 8. */
  readonly concurrency?: number | undefined;
  /** How often it looks in the store for due runs that have no job. The default is 5,000. */
  readonly pollMs?: number | undefined;
}

export function checkOptions(options: RunQueueOptions, counts: readonly string[]): void {
  const known = ['connection', 'prefix', 'logger', ...counts];
  const problems = Object.entries(options ?? {}).flatMap(([name, value]: [string, unknown]) => {
    if (!known.includes(name))
      return `There is no queue option \`${name}\`. The options are ${known.join(', ')}.`;
    const isCount =
      typeof value === 'number' && Number.isInteger(value) && value > 0 && value <= LONGEST_TIMER_MS;
    return counts.includes(name) && value !== undefined && !isCount
      ? `\`${name}\` must be a whole number from 1 to ${LONGEST_TIMER_MS}.`
      : [];
  });
  if (typeof options?.connection !== 'object' || !options.connection) {
    problems.push('The queue needs a `connection`, as in { connection: { url: redisUrl } }.');
  }
  const { prefix = '', logger = console } = options ?? {};
  if (typeof prefix !== 'string') problems.push('`prefix` must be a string.');
  if (typeof logger?.warn !== 'function' || typeof logger.error !== 'function') {
    problems.push('`logger` must be an object with warn and error methods, like the console.');
  }
  if (problems.length > 0) throw new ToolConfigError(problems);
}
