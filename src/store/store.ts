import type { Actor } from '../domain/actor';
import type { Approval } from '../domain/approval';
import type { UnknownOutcome } from '../domain/call';
import type { Page } from '../domain/page';
import type { JournalEvent } from '../journal/journal-event';

/** What a store indexes about a run. It follows from the journal, and is written in the same transaction. */
export interface Projection {
  readonly runner: string;
  /**
   * When a worker should look at the run: when a lease, starting now, runs out; at a time; or never.
   * `keep` leaves the time and the lease's owner as they are. Any other value but a lease clears the owner.
   */
  readonly due:
    { readonly owner: string; readonly leaseMs: number } | { readonly at: number } | 'never' | 'keep';
  /** At rest with nothing unresolved, and so may be pruned. */
  readonly finished: boolean;
  /** The approvals that these events opened or changed. */
  readonly approvals: readonly Approval[];
  /** All of the run's unknown outcomes; absent when these events did not change them. */
  readonly unknown?: readonly UnknownOutcome[];
}

export interface StoredRun {
  readonly events: JournalEvent[];
  readonly dueAt: number | undefined;
  /** The store's clock. */
  readonly now: number;
}

export interface PageQuery {
  readonly runner: string;
  readonly limit: number;
  readonly cursor?: string | undefined;
}

export interface ApprovalQuery extends PageQuery {
  /** Sees, in their own tenant, their own confirmations and other people's escalations to one of their roles. */
  readonly by: Actor;
  /** `open`: pending, not expired and without their vote, oldest first. `past`: no longer pending or with their vote, last changed first. */
  readonly view: 'open' | 'past';
}

export interface UnknownQuery extends PageQuery {
  /** Only those of this person's tenant; having no tenant counts as one. */
  readonly tenantOf?: Actor | undefined;
}

/**
 * Keeps journals. All times are milliseconds since 1970 by the store's own clock, so replicas' clocks need not agree.
 * Nothing that goes in or comes out shares an object with what is kept.
 *
 * @example
 * const store: Store = process.env.DATABASE_URL ? postgresStore(pool) : memoryStore();
 */
export interface Store {
  /** Adds events, all or none, if the run holds exactly `expectedVersion` (0 creates it). False if it does not, or is gone. */
  append(
    runId: string,
    expectedVersion: number,
    events: readonly JournalEvent[],
    projection: Projection,
  ): Promise<boolean>;
  /** The events after the first `afterVersion`, and the due time, as of one moment. */
  read(runId: string, afterVersion: number): Promise<StoredRun | undefined>;
  /** Extends the lease if `owner` still holds it. */
  renew(runId: string, owner: string, leaseMs: number): Promise<boolean>;
  /** Erases the run with its approvals, if it holds exactly `expectedVersion`. */
  delete(runId: string, expectedVersion: number): Promise<boolean>;
  /** Erases finished runs whose last event is older than this, and counts them. */
  prune(runner: string, olderThanMs: number): Promise<number>;
  /** Ids of runs whose due time has come, longest due first. */
  due(query: PageQuery): Promise<Page<string>>;
  approvals(query: ApprovalQuery): Promise<Page<Approval>>;
  /** Oldest first. */
  unknownOutcomes(query: UnknownQuery): Promise<Page<UnknownOutcome>>;
  /** Keeps the system prompt and tools that runs refer to by `id`, a digest of `json`. Safe to repeat. */
  saveSetup(id: string, json: string): Promise<void>;
  readSetup(id: string): Promise<string | undefined>;
  now(): Promise<number>;
}
