import { setTimeout } from 'node:timers/promises';
import { messageOf, ToolConfigError } from '../../domain/errors';
import type { Store } from '../store';
import { DIALECTS } from './dialect';
import type { Driver, Follower, Row, Statement, Value } from './driver';
import { SqlStore } from './sql-store';
import { tablesOf, type SqlStoreOptions } from './tables';

/**
 * An open database of libsql, better-sqlite3 or `node:sqlite`.
 *
 * @example
 * const db: SqliteDatabase = new Database('runs.db');
 */
export interface SqliteDatabase {
  exec(sql: string): unknown;
  prepare(sql: string): {
    run(...values: Value[]): { readonly changes: number | bigint };
    all(...values: Value[]): unknown[];
  };
}

/**
 * Keeps runs in SQLite, for one machine and any number of processes. Makes its tables on first use, and switches the
 * database to WAL and the connection to `synchronous = FULL`.
 *
 * @example
 * const store = sqliteStore(new Database('runs.db'));
 */
export function sqliteStore(db: SqliteDatabase, options?: SqlStoreOptions): Store {
  if (typeof db?.prepare !== 'function' || typeof db.exec !== 'function' || isAsynchronous(db)) {
    throw new ToolConfigError(
      `sqliteStore takes an open database of libsql, better-sqlite3 or node:sqlite, with synchronous methods, as in sqliteStore(new Database('runs.db')).`,
    );
  }
  return new SqlStore(new SqliteDriver(db), tablesOf(options));
}

function isAsynchronous(db: SqliteDatabase): boolean {
  return typeof db.prepare('select 1').all !== 'function';
}

// SQLite's own wait blocks the event loop, and with it any transaction of this process that it might be waiting for.
// So that wait is kept short, and the longer one is spent in timers.
const BUSY_TIMEOUT_MS = 100;
const PATIENCE_MS = 10_000;
const PAUSE_MS = 5;
const OCCUPIED = /database (table )?is locked|(within|inside) a transaction/;

class SqliteDriver implements Driver {
  readonly dialect = DIALECTS.sqlite;
  private readonly statements = new Map<string, ReturnType<SqliteDatabase['prepare']>>();

  constructor(private readonly db: SqliteDatabase) {}

  async open(): Promise<void> {
    const [busy] = await this.read({ text: 'pragma busy_timeout', values: [] });
    if (Number(busy!.timeout) === 0) this.db.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
    await whenFree(() => this.db.exec('pragma synchronous = full; pragma journal_mode = wal'));
  }

  read({ text, values }: Statement): Promise<Row[]> {
    return whenFree(() => this.prepared(text).all(...values) as Row[]);
  }

  write(guard: Statement, followers: readonly Follower[] = []): Promise<number> {
    return this.transaction(() => {
      const changed = Number(this.prepared(guard.text).run(...guard.values).changes);
      if (changed > 0) for (const follower of followers) this.follow(follower);
      return changed;
    });
  }

  async script(text: string): Promise<void> {
    await this.transaction(() => this.db.exec(text));
  }

  private follow(follower: Follower): void {
    if ('text' in follower) {
      this.prepared(follower.text).run(...follower.values);
      return;
    }
    const { into, types, rows, onConflict = '' } = follower;
    const insert = this.prepared(`insert into ${into} values (${types.map(() => '?').join()}) ${onConflict}`);
    for (const row of rows) insert.run(...row);
  }

  // Even one statement gets its own `begin`, which fails while the app has a transaction open on this connection.
  // Joining that transaction would let the app roll back what was reported as durable.
  private transaction<Result>(work: () => Result): Promise<Result> {
    return whenFree(() => {
      this.db.exec('begin immediate');
      try {
        const result = work();
        this.db.exec('commit');
        return result;
      } catch (error) {
        try {
          this.db.exec('rollback');
        } catch {
          // After some errors, such as a full disk, SQLite has rolled back already.
        }
        throw error;
      }
    });
  }

  private prepared(text: string): ReturnType<SqliteDatabase['prepare']> {
    let statement = this.statements.get(text);
    if (!statement) this.statements.set(text, (statement = this.db.prepare(text)));
    return statement;
  }
}

async function whenFree<Result>(attempt: () => Result): Promise<Result> {
  for (const started = performance.now(); ; await setTimeout(PAUSE_MS)) {
    try {
      return attempt();
    } catch (error) {
      if (!OCCUPIED.test(messageOf(error))) throw error;
      if (performance.now() - started < PATIENCE_MS) continue;
      throw new Error(
        `Another transaction held the SQLite database for over ${PATIENCE_MS / 1000} seconds, so toolgate changed nothing. ` +
          `End your own transaction before you call the runner, or give the store a database file of its own.`,
        { cause: error },
      );
    }
  }
}
