import { randomUUID } from 'node:crypto';
import { Pool } from 'pg';

export const postgresUrl = process.env.TOOLGATE_TEST_POSTGRES_URL ?? '';
export const redisUrl = process.env.TOOLGATE_TEST_REDIS_URL ?? '';

export const describePostgres = postgresUrl ? describe : describe.skip;
export const describeRedis = redisUrl ? describe : describe.skip;

/** An empty schema of the test's own. `url` leads other pools and processes to it; `drop` also ends `pool`. */
export async function postgresSchema() {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const address = new URL(postgresUrl);
  address.searchParams.set('options', `-c search_path=${name}`);
  const pool = new Pool({ connectionString: address.href });
  await pool.query(`create schema ${name}`);
  const drop = async () => {
    await pool.query(`drop schema ${name} cascade`);
    await pool.end();
  };
  return { name, url: address.href, pool, drop };
}
