import { setImmediate } from 'node:timers/promises';
import type { Approval } from '../../domain/approval';
import type { UnknownOutcome } from '../../domain/call';
import type { Page } from '../../domain/page';
import type { JournalEvent } from '../../journal/journal-event';
import { directionOf, pageOf, placeOf } from '../cursor';
import { keyOf, keySet } from '../key-of';
import { approvalQueryOf, unknownQueryOf, type ListingQuery } from '../listings';
import type { ApprovalQuery, PageQuery, Projection, Store, StoredRun, UnknownQuery } from '../store';
import { appendFollowers, appendGuard } from './append-statements';
import type { Driver, Follower, Row, Statement, Value } from './driver';
import { migrate } from './migrate';
import type { Tables } from './tables';

const RUNS_PER_PRUNE = 200;
// SQLite allows a union 500 terms.
const LISTS_PER_QUERY = 50;

export class SqlStore implements Store {
  private ready: Promise<void> | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly tables: Tables,
  ) {}

  async append(
    runId: string,
    expectedVersion: number,
    events: readonly JournalEvent[],
    projection: Projection,
  ): Promise<boolean> {
    const append = { runId, expectedVersion, events, projection };
    const guard = appendGuard(this.driver.dialect, this.tables, append);
    return (await this.write(guard, appendFollowers(this.driver.dialect, this.tables, append))) > 0;
  }

  async read(runId: string, afterVersion: number): Promise<StoredRun | undefined> {
    const { runs, events } = this.tables;
    const rows = await this.rows(
      `select r.due_at, ${this.driver.dialect.now} as now, e.body from ${runs} r
       left join ${events} e on e.run = r.id and e.version > ? where r.id = ? order by e.version`,
      [afterVersion, keyOf(runId)],
    );
    const [first] = rows;
    if (!first) return undefined;
    return {
      events: first.body === null ? [] : rows.map(({ body }) => JSON.parse(body as string) as JournalEvent),
      dueAt: first.due_at === null ? undefined : Number(first.due_at),
      now: Number(first.now),
    };
  }

  async renew(runId: string, owner: string, leaseMs: number): Promise<boolean> {
    const text = `update ${this.tables.runs} set due_at = ${this.driver.dialect.now} + ? where id = ? and owner = ?`;
    return (await this.write({ text, values: [leaseMs, keyOf(runId), keyOf(owner)] })) > 0;
  }

  async delete(runId: string, expectedVersion: number): Promise<boolean> {
    const text = `delete from ${this.tables.runs} where id = ? and version = ?`;
    return (await this.write({ text, values: [keyOf(runId), expectedVersion] })) > 0;
  }

  async prune(runner: string, olderThanMs: number): Promise<number> {
    const { runs } = this.tables;
    const limit = (await this.now()) - olderThanMs;
    // The age is tested twice, because Postgres tests only the outer clause again on a run that changed meanwhile.
    const text = `delete from ${runs} where finished_at <= ? and id in
      (select id from ${runs} where runner = ? and finished_at <= ? limit ${RUNS_PER_PRUNE})`;
    for (let total = 0; ; await setImmediate()) {
      const erased = await this.write({ text, values: [limit, keyOf(runner), limit] });
      if (erased === 0) return total;
      total += erased;
    }
  }

  async due({ runner, limit, cursor }: PageQuery): Promise<Page<string>> {
    const place = placeOf('due', cursor);
    const rows = await this.rows(
      `select due_at, id, id_json from ${this.tables.runs} where runner = ? and due_at <= ${this.driver.dialect.now}
       ${place ? 'and (due_at, id) > (?, ?)' : ''} order by due_at, id limit ?`,
      [keyOf(runner), ...(place ? [place.rank, place.key] : []), limit + 1],
    );
    const found = rows.map((row) => ({
      rank: Number(row.due_at),
      key: row.id as string,
      json: row.id_json as string,
    }));
    return pageOf('due', found, limit);
  }

  async approvals(query: ApprovalQuery): Promise<Page<Approval>> {
    return this.page(approvalQueryOf(query));
  }

  async unknownOutcomes(query: UnknownQuery): Promise<Page<UnknownOutcome>> {
    return this.page(unknownQueryOf(query));
  }

  async saveSetup(id: string, json: string): Promise<void> {
    const text = `insert into ${this.tables.setups} (id, body) values (?, ?) on conflict do nothing`;
    await this.write({ text, values: [keyOf(id), json] });
  }

  async readSetup(id: string): Promise<string | undefined> {
    const [row] = await this.rows(`select body from ${this.tables.setups} where id = ?`, [keyOf(id)]);
    return row?.body as string | undefined;
  }

  async now(): Promise<number> {
    const [row] = await this.rows(`select ${this.driver.dialect.now} as now`, []);
    return Number(row!.now);
  }

  private async page<Item>(query: ListingQuery): Promise<Page<Item>> {
    const { name, lists, viewer, cursor, limit } = query;
    const { dialect } = this.driver;
    const place = placeOf(name, cursor);
    const newestFirst = directionOf(name) < 0;
    const first = `order by place ${newestFirst ? 'desc' : 'asc'} limit ?`;
    // One index range for each list: with `list in (...)` a database would read all of them to the end, and sort.
    const ofList = `select * from (select place, body from ${this.tables.listings} where list = ?
      ${place ? `and place ${newestFirst ? '<' : '>'} ?` : ''} and (expires_at is null or expires_at > ${dialect.now})
      and ${dialect.position}(hidden_from, ?) = 0 ${first}) as one`;

    const rows: Row[] = [];
    for (let start = 0; start < lists.length; start += LISTS_PER_QUERY) {
      const some = lists.slice(start, start + LISTS_PER_QUERY);
      const text = `${some.map(() => ofList).join(' union all ')} ${first}`;
      const values = some.flatMap((list) => [
        list,
        ...(place ? [place.rank] : []),
        keySet([viewer]),
        limit + 1,
      ]);
      for (const row of await this.rows(text, [...values, limit + 1])) rows.push(row);
    }
    const found = rows.map((row) => ({ rank: Number(row.place), key: '', json: row.body as string }));
    return pageOf(name, found, limit);
  }

  private async rows(text: string, values: readonly Value[]): Promise<Row[]> {
    await this.migrated();
    return this.driver.read({ text, values });
  }

  private async write(guard: Statement, followers?: readonly Follower[]): Promise<number> {
    await this.migrated();
    return this.driver.write(guard, followers);
  }

  private migrated(): Promise<void> {
    return (this.ready ??= migrate(this.driver, this.tables).catch((error: unknown) => {
      this.ready = undefined;
      throw error;
    }));
  }
}
