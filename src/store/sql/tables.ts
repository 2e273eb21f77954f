import { inspect } from 'node:util';
import { ToolConfigError } from '../../domain/errors';

/**
 * Options of the SQL stores.
 *
 * @example
 * const store = postgresStore(pool, { prefix: 'assistant_' });
 */
export interface SqlStoreOptions {
  /** Starts the name of every table and index. The default is `toolgate_`. */
  readonly prefix?: string | undefined;
}

export type Tables = Readonly<Record<'migrations' | 'runs' | 'events' | 'listings' | 'setups', string>>;

// Postgres cuts names at 63 bytes without an error, and each database reserves a prefix of its own.
const PREFIX = /^(?!sqlite_|pg_)[a-z][a-z0-9_]{0,39}$/;

export function tablesOf(options: SqlStoreOptions = {}): Tables {
  if (typeof options !== 'object' || !options || Object.keys(options).some((name) => name !== 'prefix')) {
    throw new ToolConfigError(`A SQL store has one option, as in { prefix: 'toolgate_' }.`);
  }
  const { prefix = 'toolgate_' } = options;
  if (typeof prefix !== 'string' || !PREFIX.test(prefix)) {
    throw new ToolConfigError(
      `The table prefix ${inspect(prefix)} can't be used. Give up to 40 lower-case letters, digits and underscores that start with a letter, ` +
        `and not with pg_ or sqlite_. To choose a Postgres schema, set the pool's search_path.`,
    );
  }
  return {
    migrations: `${prefix}migrations`,
    runs: `${prefix}runs`,
    events: `${prefix}events`,
    listings: `${prefix}listings`,
    setups: `${prefix}setups`,
  };
}
