import type { Pool } from 'pg';

export const postgresUrl = process.env.TOOLGATE_TEST_POSTGRES_URL ?? '';
export const redisUrl = process.env.TOOLGATE_TEST_REDIS_URL ?? '';

export const describePostgres = postgresUrl ? describe : describe.skip;
export const describeRedis = redisUrl ? describe : describe.skip;

/** An empty schema of the test's own. `url` leads other pools and processes to it; `drop` also ends `pool`. */
export function postgresSchema(): Promise<{
  name: string;
  url: string;
  pool: Pool;
  drop(this: void): Promise<void>;
}> {
  return require('./scratch-databases.cjs').postgresSchema(postgresUrl);
}
