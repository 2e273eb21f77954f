import { ToolConfigError } from '../../domain/errors';
import type { Store } from '../store';
import { codeOf, DIALECTS } from './dialect';
import type { Driver, Follower, Row, Statement } from './driver';
import { SqlStore } from './sql-store';
import { tablesOf, type SqlStoreOptions } from './tables';

/**
 * A pool of `pg`.
 *
 * @example
 * const pool: PostgresPool = new Pool({ connectionString: process.env.DATABASE_URL });
 */
export interface PostgresPool {
  readonly totalCount: number;
  query(text: string, values?: unknown[]): Promise<{ rows: Row[]; rowCount: number | null }>;
  on(event: 'error', listener: () => void): unknown;
}

/**
 * Keeps runs in Postgres, for any number of machines. Makes its tables on first use.
 *
 * @example
 * const store = postgresStore(new Pool({ connectionString: process.env.DATABASE_URL }));
 */
export function postgresStore(pool: PostgresPool, options?: SqlStoreOptions): Store {
  // On a single client, a write could land inside the app's transaction and be rolled back with it.
  if (typeof pool?.query !== 'function' || typeof pool.totalCount !== 'number') {
    throw new ToolConfigError(
      'postgresStore takes a pool of pg, not a client or a URL, as in postgresStore(new Pool({ connectionString })).',
    );
  }
  return new SqlStore(new PostgresDriver(pool), tablesOf(options));
}

const watchedPools = new WeakSet<PostgresPool>();

// A serialization failure or a deadlock: the statement was rolled back, so it is safe to send again.
const ROLLED_BACK: readonly unknown[] = ['40001', '40P01'];
const ATTEMPTS = 10;

// Everything is one unnamed statement through `pool.query`: no connection is held between two, and poolers in
// transaction mode have nothing to lose.
class PostgresDriver implements Driver {
  readonly dialect = DIALECTS.postgres;

  constructor(private readonly pool: PostgresPool) {
    // The pool replaces an idle connection that drops, but ends the process if nobody listens for the event.
    if (!watchedPools.has(pool)) pool.on('error', () => {});
    watchedPools.add(pool);
  }

  async read({ text, values }: Statement): Promise<Row[]> {
    return (await this.query(text, [...values])).rows;
  }

  async write(guard: Statement, followers: readonly Follower[] = []): Promise<number> {
    const steps = followers.map((follower, index) => `, step${index} as (${guardedText(follower)})`);
    const text =
      steps.length === 0
        ? guard.text
        : `with guard as (${guard.text} returning 1)${steps.join('')} select from guard`;
    return (await this.query(text, [...guard.values, ...followers.flatMap(valuesOf)])).rowCount ?? 0;
  }

  async script(text: string): Promise<void> {
    await this.pool.query(text);
  }

  private async query(text: string, values: unknown[]): ReturnType<PostgresPool['query']> {
    let count = 0;
    const numbered = text.replaceAll('?', () => `$${++count}`);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.pool.query(numbered, values);
      } catch (error) {
        if (attempt === ATTEMPTS || !ROLLED_BACK.includes(codeOf(error))) throw error;
      }
    }
  }
}

function guardedText(follower: Follower): string {
  if ('text' in follower) return `${follower.text} and exists (select from guard)`;
  const { into, types, onConflict = '' } = follower;
  const columns = types.map((type) => `?::${type}[]`).join();
  return `insert into ${into} select * from unnest(${columns}) where exists (select from guard) ${onConflict}`;
}

function valuesOf(follower: Follower): readonly unknown[] {
  if ('text' in follower) return follower.values;
  return follower.types.map((_, column) => follower.rows.map((row) => row[column]));
}
