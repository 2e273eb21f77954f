import type { Logger } from '../domain/logger';
import type { Store } from '../store/store';
import { notify } from './notify';

const PATIENCE_MS = 10_000;

/** Tells local workers and queues of each run that this process makes due, and the developer when nothing picks one up. */
export class DueRuns {
  private readonly listeners = new Set<(runId: string) => unknown>();
  private watched: { readonly runId: string; readonly release: () => void } | undefined;
  private hasChecked = false;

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
      if (this.watched?.runId === runId) this.watched.release();
      return;
    }
    for (const listener of this.listeners) notify(listener, runId, this.logger, 'an onDue listener');
    if (this.listeners.size === 0 && !this.hasChecked) this.watch(runId);
  }

  /** One run is enough to show that the app has nothing to carry runs on. */
  private watch(runId: string): void {
    this.hasChecked = true;
    const release = (): void => {
      clearTimeout(timer);
      process.off('beforeExit', check);
      this.watched = undefined;
    };
    const check = (): void => {
      release();
      // The store may have been closed by now, and a hint is not worth an error.
      this.warnIfWaiting(runId).catch(() => undefined);
    };
    const timer = setTimeout(check, PATIENCE_MS).unref();
    if (process.listenerCount('beforeExit') < process.getMaxListeners()) process.on('beforeExit', check);
    this.watched = { runId, release };
  }

  private async warnIfWaiting(runId: string): Promise<void> {
    const stored = await this.store?.read(runId, 0);
    if (stored?.dueAt === undefined || stored.dueAt > stored.now) return;
    this.logger.warn(
      `toolgate: run ${runId} is ready to go on, but nothing has picked it up. approve() and reject() only record a decision. ` +
        'Call runner.resume(runId, { actor }), or runner.startWorker() once in any process that shares the store.',
    );
  }
}
