import type { Logger } from '../domain/logger';
import type { Store } from '../store/store';
import { notify } from './notify';

const PATIENCE_MS = 5000;

/** Tells local workers and queues of each run that this process makes due, and the developer when nothing picks one up. */
export class DueRuns {
  private readonly listeners = new Set<(runId: string) => unknown>();
  /** One run is enough to show whether the app has anything to carry runs on. */
  private watched: { readonly runId: string; readonly since: number } | 'done' | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly onTime = (): void => void this.hint();

  constructor(
    private readonly store: Store | undefined,
    private readonly logger: Logger,
  ) {}

  listen(listener: (runId: string) => unknown): () => void {
    const own = (runId: string): unknown => listener(runId);
    this.listeners.add(own);
    return () => void this.listeners.delete(own);
  }

  note(runId: string, isDue: boolean): void {
    if (!isDue) {
      if (typeof this.watched === 'object' && this.watched.runId === runId) this.stopWatching();
      return;
    }
    for (const listener of this.listeners) notify(listener, runId, this.logger, 'an onDue listener');
    if (this.listeners.size > 0 || this.watched) return;
    this.watched = { runId, since: Date.now() };
    // A test may well leave a decision lying, and jest fails a suite that logs after its end.
    if (process.env.NODE_ENV !== 'test') this.timer = setTimeout(this.onTime, PATIENCE_MS).unref();
    if (process.listenerCount('beforeExit') < process.getMaxListeners())
      process.on('beforeExit', this.onTime);
  }

  /** For where the timer does not run: in tests, and in a function that is frozen between requests. */
  async hintIfOverdue(): Promise<void> {
    if (typeof this.watched === 'object' && Date.now() - this.watched.since >= PATIENCE_MS) await this.hint();
  }

  private async hint(): Promise<void> {
    if (typeof this.watched !== 'object') return;
    const { runId } = this.watched;
    this.stopWatching();
    // The store may have been closed by now, and a hint is not worth an error.
    const stored = await this.store?.read(runId, 0).catch(() => undefined);
    if (stored?.dueAt === undefined || stored.dueAt > stored.now) return;
    this.logger.warn(
      `toolgate: run ${runId} is ready to go on, but nothing has picked it up. approve() and reject() only record a decision. ` +
        'Call runner.resume(runId, { actor }), or runner.startWorker() once in any process that shares the store.',
    );
  }

  private stopWatching(): void {
    this.watched = 'done';
    clearTimeout(this.timer);
    process.off('beforeExit', this.onTime);
  }
}
