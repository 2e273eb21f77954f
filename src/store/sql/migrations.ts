import { inspect } from 'node:util';
import { ToolConfigError } from '../../domain/errors';
import { DIALECTS, type Dialect } from './dialect';
import { tablesOf, type SqlStoreOptions, type Tables } from './tables';

/**
 * The SQL that makes a store's tables, for teams that run their own migrations: one script for each table version, oldest
 * first. Run each once, in a transaction. A store that finds its tables up to date needs no right to change them.
 *
 * @example
 * for (const script of storeMigrations('postgres')) await queryRunner.query(script);
 */
export function storeMigrations(database: 'postgres' | 'sqlite', options?: SqlStoreOptions): string[] {
  if (!Object.hasOwn(DIALECTS, database)) {
    throw new ToolConfigError(`storeMigrations takes 'postgres' or 'sqlite', not ${inspect(database)}.`);
  }
  return migrationsOf(DIALECTS[database], tablesOf(options));
}

// A released script never changes. Each one first records its version, which makes a second replica wait and then fail
// before it has touched anything.
export function migrationsOf(dialect: Dialect, tables: Tables): string[] {
  const { key, serial, identifying, clustered } = dialect;
  const { migrations, runs, events, listings, setups } = tables;
  return [
    `create table ${migrations} (version integer primary key);
insert into ${migrations} (version) values (1);

create table ${runs} (
  id ${key} primary key,
  id_json text not null,
  runner ${key} not null,
  version integer not null,
  owner ${key},
  due_at double precision,
  finished_at double precision
)${clustered};
create index ${runs}_due on ${runs} (runner, due_at, id) where due_at is not null;
create index ${runs}_finished on ${runs} (runner, finished_at) where finished_at is not null;

create table ${events} (
  run ${key} not null,
  version integer not null,
  body text not null,
  primary key (run, version)
);
${dialect.cascade(events, runs)};

create table ${listings} (
  place ${serial},
  run ${key} not null,
  id ${key} not null,
  subject ${key} not null,
  list ${key} not null,
  hidden_from text not null,
  expires_at double precision,
  body text not null,
  ${identifying} (run, id)
);
create index ${listings}_list on ${listings} (list, place);
${dialect.cascade(listings, runs)};

create table ${setups} (id ${key} primary key, body text not null);
`,
  ];
}
