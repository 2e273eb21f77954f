import { RunConflictError } from '../domain/errors';
import type { Engine } from './engine';
import { recoverRun } from './recover-run';

export const DEFAULT_CONCURRENCY = 8;
const PAGE = 100;
const LEAVE_ALONE_MS = 60_000;

/** Works through the runs that are due, a bounded number at a time. One run's failure is logged and stops no other. */
export class Sweeper {
  carriedOn = 0;
  private readonly inFlight = new Map<string, Promise<void>>();
  /** Runs in a newer format stay due until a newer process takes them. */
  private readonly unreadable = new Map<string, number>();
  private onFreeSlot: (() => void) | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly concurrency: number,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Resolves once each due run has been started. */
  async sweep(): Promise<void> {
    const { store, name } = this.engine;
    for (const [runId, until] of this.unreadable)
      if (until <= performance.now()) this.unreadable.delete(runId);
    let cursor: string | undefined;
    do {
      const page = await store?.due({ runner: name, limit: PAGE, cursor });
      for (const runId of page?.items ?? []) {
        while (this.inFlight.size >= this.concurrency) await this.freeSlot();
        if (this.signal?.aborted) return;
        if (!this.inFlight.has(runId) && !this.unreadable.has(runId))
          this.inFlight.set(runId, this.work(runId));
      }
      cursor = page?.cursor;
    } while (cursor !== undefined);
  }

  /** Resolves when the run, or with no id every run, that has been started is done with. */
  async idle(runId?: string): Promise<void> {
    await (runId === undefined ? Promise.all(this.inFlight.values()) : this.inFlight.get(runId));
  }

  private freeSlot(): Promise<void> {
    return new Promise((resolve) => (this.onFreeSlot = resolve));
  }

  private async work(runId: string): Promise<void> {
    try {
      if (await recoverRun(this.engine, runId, this.signal)) this.carriedOn += 1;
    } catch (error) {
      if (error instanceof RunConflictError) this.unreadable.set(runId, performance.now() + LEAVE_ALONE_MS);
      this.engine.logger.error(`toolgate: run ${runId} could not be carried on.`, error);
    } finally {
      this.inFlight.delete(runId);
      this.onFreeSlot?.();
    }
  }
}
