import type { Approval } from '../domain/approval';
import type { UnknownOutcome } from '../domain/call';
import type { Page } from '../domain/page';
import type { JournalEvent } from '../journal/journal-event';
import { directionOf, pageOf, placeOf, type Place } from './cursor';
import { keyOf } from './key-of';
import { approvalQueryOf, listingChangeOf, unknownQueryOf } from './listings';
import type { Listing, ListingChange, ListingQuery } from './listings';
import { OrderedLists } from './ordered-lists';
import type { ApprovalQuery, PageQuery, Projection, Store, StoredRun, UnknownQuery } from './store';

type Due = Place & { readonly json: string };
type Listed = Place & Listing;

interface KeptRun {
  readonly id: string;
  readonly runner: string;
  readonly events: string[];
  readonly listed: Map<string, Listed>;
  due?: Due | undefined;
  owner?: string | undefined;
  finishedAt?: number | undefined;
}

/**
 * Keeps runs in this process, until it ends. For tests and scripts.
 *
 * @example
 * const runner = new ToolRunner({ name: 'purchasing', client, model, tools, policy, store: memoryStore() });
 */
export function memoryStore(): Store {
  return new MemoryStore();
}

class MemoryStore implements Store {
  private readonly runs = new Map<string, KeptRun>();
  private readonly setups = new Map<string, string>();
  private readonly dueLists = new OrderedLists<Due>();
  private readonly lists = new OrderedLists<Listed>();
  private lastRank = 0;

  async append(
    runId: string,
    expectedVersion: number,
    events: readonly JournalEvent[],
    projection: Projection,
  ): Promise<boolean> {
    const { runner, due, finished } = projection;
    const run: KeptRun = this.runs.get(runId) ?? { id: runId, runner, events: [], listed: new Map() };
    if (run.events.length !== expectedVersion) return false;
    // Whatever can throw comes before the first change.
    const texts = events.map((event) => JSON.stringify(event));
    const change = listingChangeOf(projection, expectedVersion);

    this.runs.set(runId, run);
    for (const text of texts) run.events.push(text);
    run.finishedAt = finished ? Date.now() : undefined;
    if (due === 'never') this.schedule(run);
    else if (due !== 'keep' && 'at' in due) this.schedule(run, due.at);
    else if (due !== 'keep') this.schedule(run, Date.now() + due.leaseMs, due.owner);
    if (change.subjects.length > 0) this.relist(run, change);
    return true;
  }

  async read(runId: string, afterVersion: number): Promise<StoredRun | undefined> {
    const run = this.runs.get(runId);
    if (!run) return undefined;
    const events = run.events.slice(afterVersion).map((text) => JSON.parse(text) as JournalEvent);
    return { events, dueAt: run.due?.rank, now: Date.now() };
  }

  async renew(runId: string, owner: string, leaseMs: number): Promise<boolean> {
    const run = this.runs.get(runId);
    if (run?.owner !== owner) return false;
    this.schedule(run, Date.now() + leaseMs, owner);
    return true;
  }

  async delete(runId: string, expectedVersion: number): Promise<boolean> {
    const run = this.runs.get(runId);
    if (run?.events.length !== expectedVersion) return false;
    this.erase(run);
    return true;
  }

  async prune(runner: string, olderThanMs: number): Promise<number> {
    const limit = Date.now() - olderThanMs;
    const old = [...this.runs.values()].filter(
      (run) => run.runner === runner && run.finishedAt !== undefined && run.finishedAt <= limit,
    );
    for (const run of old) this.erase(run);
    return old.length;
  }

  async due({ runner, limit, cursor }: PageQuery): Promise<Page<string>> {
    const now = Date.now();
    const found: Due[] = [];
    for (const due of this.dueLists.walk(runner, placeOf('due', cursor), 1)) {
      if (due.rank > now || found.push(due) > limit) break;
    }
    return pageOf('due', found, limit);
  }

  async approvals(query: ApprovalQuery): Promise<Page<Approval>> {
    return this.page(approvalQueryOf(query));
  }

  async unknownOutcomes(query: UnknownQuery): Promise<Page<UnknownOutcome>> {
    return this.page(unknownQueryOf(query));
  }

  async saveSetup(id: string, json: string): Promise<void> {
    if (!this.setups.has(id)) this.setups.set(id, json);
  }

  async readSetup(id: string): Promise<string | undefined> {
    return this.setups.get(id);
  }

  async now(): Promise<number> {
    return Date.now();
  }

  private schedule(run: KeptRun, at?: number, owner?: string): void {
    if (run.due) this.dueLists.remove(run.runner, run.due);
    run.owner = owner;
    run.due = at === undefined ? undefined : { rank: at, key: keyOf(run.id), json: JSON.stringify(run.id) };
    if (run.due) this.dueLists.add(run.runner, run.due);
  }

  private relist(run: KeptRun, { subjects, listings }: ListingChange): void {
    const ranks = listings.map(({ key }) => run.listed.get(key)?.rank ?? ++this.lastRank);
    const replaced = new Set(subjects);
    for (const [key, listed] of run.listed) {
      if (!replaced.has(listed.subject)) continue;
      this.lists.remove(listed.list, listed);
      run.listed.delete(key);
    }
    listings.forEach((listing, index) => {
      const listed = { ...listing, rank: ranks[index]!, key: '' };
      run.listed.set(listing.key, listed);
      this.lists.add(listed.list, listed);
    });
  }

  private erase(run: KeptRun): void {
    this.schedule(run);
    for (const listed of run.listed.values()) this.lists.remove(listed.list, listed);
    this.runs.delete(run.id);
  }

  private page<Item>({ name, lists, viewer, cursor, limit }: ListingQuery): Page<Item> {
    const place = placeOf(name, cursor);
    const step = directionOf(name);
    const now = Date.now();
    const found = lists.flatMap((list) => {
      const first: Listed[] = [];
      for (const listed of this.lists.walk(list, place, step)) {
        if (listed.hiddenFrom.includes(viewer) || (listed.expiresAt ?? Infinity) <= now) continue;
        if (first.push(listed) > limit) break;
      }
      return first;
    });
    return pageOf(name, found, limit);
  }
}
