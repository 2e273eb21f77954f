import type { Dialect } from './dialect';

export type Value = string | number | null;
export type Row = Readonly<Record<string, unknown>>;

/** SQL with a `?` for each value. */
export interface Statement {
  readonly text: string;
  readonly values: readonly Value[];
}

export interface Insert {
  /** A table, with its columns in brackets. */
  readonly into: string;
  readonly types: readonly ('text' | 'integer' | 'double precision')[];
  readonly rows: readonly (readonly Value[])[];
  readonly onConflict?: string;
}

/** Rows to add, or a statement that ends in a `where` clause. No two followers of one write touch the same row. */
export type Follower = Insert | Statement;

/** One database library, as the SQL store needs it. */
export interface Driver {
  readonly dialect: Dialect;
  /** Prepares the connection. Safe to repeat. */
  open?(): Promise<void>;
  read(statement: Statement): Promise<Row[]>;
  /** One durable transaction. Resolves to the number of rows that `guard` changed; if none, `followers` do nothing. */
  write(guard: Statement, followers?: readonly Follower[]): Promise<number>;
  /** Runs several statements as one transaction. */
  script(text: string): Promise<void>;
}
