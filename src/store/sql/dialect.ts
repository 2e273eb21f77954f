import { messageOf } from '../../domain/errors';

/** Everything in which the two databases' SQL differs. */
export interface Dialect {
  /** Whole milliseconds since 1970, the same throughout a statement. */
  readonly now: string;
  /** The type of a column that is compared byte by byte. */
  readonly key: string;
  /** A column that numbers rows in the order they come, and never gives a number twice. */
  readonly serial: string;
  /** The constraint on the columns that identify a row, in a table that has a `serial` too. */
  readonly identifying: string;
  /** Follows the definition of a table that is only ever read by its primary key. */
  readonly clustered: string;
  /** The function that finds one text in another. */
  readonly position: string;
  /** A subquery that gives each string of a JSON array. */
  strings(json: string): string;
  /** A statement that makes rows of `table` go when their run does. */
  cascade(table: string, runs: string): string;
  isMissingTable(error: unknown): boolean;
}

export const DIALECTS = {
  postgres: {
    now: 'floor(extract(epoch from statement_timestamp()) * 1000)::double precision',
    key: 'text collate "C"',
    serial: 'bigint generated always as identity',
    identifying: 'primary key',
    clustered: '',
    position: 'strpos',
    strings: (json) => `(select json_array_elements_text(${json}::json))`,
    cascade: (table, runs) =>
      `alter table ${table} add foreign key (run) references ${runs} (id) on delete cascade`,
    isMissingTable: (error) => codeOf(error) === '42P01',
  },
  sqlite: {
    now: `round((julianday('now') - 2440587.5) * 86400000)`,
    key: 'text',
    serial: 'integer primary key autoincrement',
    identifying: 'unique',
    clustered: ' without rowid',
    position: 'instr',
    strings: (json) => `(select value from json_each(${json}))`,
    // A trigger, because foreign keys are a setting of the connection, which is the app's.
    cascade: (table, runs) =>
      `create trigger ${table}_cascade after delete on ${runs} begin delete from ${table} where run = old.id; end`,
    isMissingTable: (error) => messageOf(error).includes('no such table'),
  },
} satisfies Record<string, Dialect>;

export function codeOf(error: unknown): unknown {
  return (error as { code?: unknown } | undefined)?.code;
}
