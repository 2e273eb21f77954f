import { setMaxListeners } from 'node:events';
import { ToolConfigError } from '../domain/errors';
import { refuseUnknownOptions } from '../domain/unknown-options';
import { within } from '../gate/deadline';
import type { Engine } from './engine';
import { DEFAULT_CONCURRENCY, Sweeper } from './sweeper';

const LONGEST_PAUSE_MS = 30_000;

/**
 * Options of `startWorker`.
 *
 * @example
 * const worker = runner.startWorker({ concurrency: 32 });
 */
export interface WorkerOptions {
  /** How often to look for what other processes have made due. Default 1,000. */
  readonly pollMs?: number | undefined;
  /** Runs at a time. Default 8. */
  readonly concurrency?: number | undefined;
}

/**
 * Carries on decided, expired and orphaned runs.
 *
 * @example
 * process.once('SIGTERM', () => void worker.stop());
 */
export interface Worker {
  /** Sees writes that have begun through, leaves the rest to the next worker, and then resolves. */
  stop(): Promise<void>;
}

export function startWorker(engine: Engine, options: WorkerOptions): Worker {
  refuseUnknownOptions('startWorker', options, ['pollMs', 'concurrency']);
  const { pollMs = 1000, concurrency = DEFAULT_CONCURRENCY } = options;
  for (const [name, value] of Object.entries({ pollMs, concurrency })) {
    if (!Number.isSafeInteger(value) || value < 1)
      throw new ToolConfigError(`startWorker: ${name} must be a whole number above 0.`);
  }
  if (!engine.store) return { stop: () => Promise.resolve() };

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const sweeper = new Sweeper(engine, concurrency, stopping.signal);
  let wake: (() => void) | undefined;
  // Waking only resolves a promise, so all work stays in this async context and none runs in the approver's.
  const unsubscribe = engine.dueRuns.listen((runId) => sweeper.idle(runId).then(() => wake?.()));

  const running = (async (): Promise<void> => {
    let pauseMs = pollMs;
    while (!stopping.signal.aborted) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      try {
        await sweeper.sweep();
        pauseMs = pollMs;
      } catch (error) {
        engine.logger.error('toolgate: the worker could not read the store, and will try again.', error);
        pauseMs = Math.max(pollMs, Math.min(pauseMs * 2, LONGEST_PAUSE_MS));
      }
      await within(pauseMs, woken, stopping.signal);
    }
    await sweeper.idle();
  })();

  return {
    stop(): Promise<void> {
      unsubscribe();
      stopping.abort();
      return running;
    },
  };
}
