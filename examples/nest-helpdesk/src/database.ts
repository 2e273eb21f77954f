import Sqlite from 'libsql';
import { Pool } from 'pg';
import { postgresStore, sqliteStore, type Store } from 'toolgate';

/** Holds both the shop's tables and toolgate's runs. */
export abstract class Database {
  abstract readonly store: Store;
  /** Parameters are written `$1`, `$2` and so on. */
  abstract query<Row>(sql: string, ...parameters: (string | number)[]): Promise<Row[]>;
  abstract onApplicationShutdown(): unknown;
}

export function openDatabase(location: string): Database {
  return /^postgres(ql)?:\/\//.test(location) ? openPostgres(location) : openSqlite(location);
}

function openSqlite(file: string): Database {
  const db = new Sqlite(file);
  return {
    store: sqliteStore(db),
    query: async <Row>(sql: string, ...parameters: unknown[]) =>
      db.prepare(sql.replaceAll('$', '?')).all(parameters) as Row[],
    onApplicationShutdown: () => db.close(),
  };
}

function openPostgres(connectionString: string): Database {
  const pool = new Pool({ connectionString });
  pool.on('error', (error) => console.error('An idle database connection failed.', error));
  return {
    store: postgresStore(pool),
    query: async <Row>(sql: string, ...parameters: unknown[]) =>
      (await pool.query(sql, parameters)).rows as Row[],
    onApplicationShutdown: () => pool.end(),
  };
}
