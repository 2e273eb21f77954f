import { randomUUID } from 'node:crypto';
import pg from 'pg';

export function poolIn(connectionString, schema) {
  return new pg.Pool({ connectionString, options: `-c search_path=${schema}` });
}

/** A schema of its own, dropped afterwards. */
export async function scratchPostgres(url) {
  const schema = `toolgate_bench_${randomUUID().slice(0, 8)}`;
  const pool = poolIn(url, schema);
  await pool.query(`create schema ${schema}`);
  return {
    pool,
    schema,
    close: async () => {
      await pool.query(`drop schema ${schema} cascade`);
      await pool.end();
    },
  };
}
