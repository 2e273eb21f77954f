import { randomUUID } from 'node:crypto';
import { RunAccessError } from '../domain/errors';
import { fold } from '../journal/fold';
import type { JournalEvent, NewEvent } from '../journal/journal-event';
import { emptyState, type RunState } from '../journal/run-state';
import type { Store, StoredRun } from '../store/store';
import { projectionOf, type Lease } from './projection-of';

/** What the journals of one runner share. */
export interface JournalHome {
  readonly name: string;
  /** Without one, a journal is only its state. */
  readonly store: Store | undefined;
  readonly leaseMs: number;
  appended(journal: Journal, events: readonly JournalEvent[]): void;
}

/** Another process has taken the run over. */
export class LeaseLost extends Error {}

export function noSuchRun(): RunAccessError {
  return new RunAccessError(
    'There is no such run, or it belongs to someone else. A run is used by its id (run.id or approval.runId) and by the actor who started it, never by an approver.',
  );
}

/**
 * One caller's hold on a run's journal. Staged events are in `state` at once and in the store after `flush`,
 * so a step costs one write, made where a promise needs it.
 */
export class Journal {
  state: RunState;
  readonly lease: Lease;
  /** An append has failed, so `state` may be ahead of the store. `refresh` ends the doubt. */
  isInDoubt = false;
  private version = 0;
  private staged: JournalEvent[] = [];
  private clockOffset = 0;
  private dueInMs: number | undefined;

  private constructor(
    readonly home: JournalHome,
    runId: string,
  ) {
    this.state = emptyState(runId);
    this.lease = { owner: home.store ? randomUUID() : runId, leaseMs: home.leaseMs };
  }

  static async create(home: JournalHome, runId: string): Promise<Journal> {
    const journal = new Journal(home, runId);
    if (home.store) journal.clockOffset = (await home.store.now()) - Date.now();
    return journal;
  }

  /** Throws `RunAccessError` unless this runner has such a run. */
  static async open(home: JournalHome, runId: string): Promise<Journal> {
    const journal = new Journal(home, runId);
    await journal.refresh();
    if (journal.state.runner !== home.name) throw noSuchRun();
    return journal;
  }

  /** The store's clock. */
  now(): number {
    return Date.now() + this.clockOffset;
  }

  get isMine(): boolean {
    return this.state.owner === this.lease.owner;
  }

  /** As of the last read or write: its lease has run out, or it waits for a worker. */
  get isDue(): boolean {
    return this.dueInMs !== undefined && this.dueInMs <= 0;
  }

  /** As of the last read: someone else holds a live lease. */
  get isHeld(): boolean {
    return this.state.owner !== undefined && !this.isMine && !this.isDue;
  }

  stage(event: NewEvent): void {
    const timed = event as NewEvent & { at: number };
    timed.at = this.now();
    fold(this.state, timed);
    if (this.home.store) this.staged.push(timed);
  }

  /** Drops what is staged and catches up with the store. Gives the events that are new to this journal. */
  async refresh(): Promise<JournalEvent[]> {
    const known = this.version;
    const from = this.staged.length > 0 ? 0 : known;
    const stored = await this.home.store?.read(this.state.id, from);
    if (!stored) throw noSuchRun();
    if (from === 0) this.state = emptyState(this.state.id);
    this.staged = [];
    this.isInDoubt = false;
    this.version = from;
    this.absorb(stored);
    return stored.events.slice(known - from);
  }

  /** The owner's write. Votes and late results that came in between go first; a new owner ends it with `LeaseLost`. */
  async flush(): Promise<void> {
    while (!(await this.append())) {
      const events = this.staged;
      await this.refresh();
      if (!this.isMine) throw new LeaseLost();
      for (const event of events) {
        if (event.type === 'write_started' && this.state.calls.get(event.callId)?.outcome !== 'pending')
          continue;
        if (event.type === 'call_settled' && this.state.calls.get(event.callId)?.outcome !== 'pending')
          continue;
        fold(this.state, event);
        this.staged.push(event);
      }
    }
  }

  /** Anyone's write: `decide` is asked again, on the newer state, until its events are the next ones. True if it gave any. */
  async update(decide: (state: RunState) => readonly NewEvent[]): Promise<boolean> {
    for (;;) {
      const events = decide(this.state);
      for (const event of events) this.stage(event);
      if (await this.append()) return events.length > 0;
      await this.refresh();
    }
  }

  /** One try at storing what is staged. False if someone else wrote first. */
  async append(): Promise<boolean> {
    const { store } = this.home;
    const events = this.staged;
    if (!store || events.length === 0) return true;
    const now = this.now();
    const projection = projectionOf(this.state, events, this.lease, now);
    this.isInDoubt = true;
    try {
      if (!(await store.append(this.state.id, this.version, events, projection))) return false;
    } catch (error) {
      if (!(await this.hasLanded(store, events))) throw error;
    }
    this.version += events.length;
    this.staged = [];
    this.isInDoubt = false;
    const { due } = projection;
    if (due !== 'keep') this.dueInMs = due === 'never' ? undefined : 'at' in due ? due.at - now : due.leaseMs;
    this.home.appended(this, events);
    return true;
  }

  async erase(): Promise<boolean> {
    return (await this.home.store?.delete(this.state.id, this.version)) ?? true;
  }

  private absorb({ events, dueAt, now }: StoredRun): void {
    for (const event of events) fold(this.state, event);
    this.version += events.length;
    this.clockOffset = now - Date.now();
    this.dueInMs = dueAt === undefined ? undefined : dueAt - now;
  }

  /** A connection can drop between a commit and its answer. */
  private async hasLanded(store: Store, events: readonly JournalEvent[]): Promise<boolean> {
    const stored = await store.read(this.state.id, this.version).catch(() => undefined);
    return JSON.stringify(stored?.events.slice(0, events.length)) === JSON.stringify(events);
  }
}
