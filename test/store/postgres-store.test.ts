import { setTimeout } from 'node:timers/promises';
import { Client, Pool } from 'pg';
import { postgresStore, storeMigrations } from 'toolgate';
import { approvalOf, MANAGER, Sandbox, unknownOf } from '../../src/testing/store-contract-samples';
import { describePostgres, postgresSchema } from '../support/servers';

test.each([
  ['a URL', 'postgres://'],
  ['a single client', new Client()],
  ['nothing', undefined],
])('refuses %s for a pool', (_, pool: any) => {
  expect(() => postgresStore(pool)).toThrow(/takes a pool of pg/);
});

describePostgres('the Postgres store', () => {
  let schema: Awaited<ReturnType<typeof postgresSchema>>;
  let pool: Pool;
  let box: Sandbox;
  beforeEach(async () => {
    schema = await postgresSchema();
    pool = new Pool({ connectionString: schema.url, application_name: schema.name });
    box = new Sandbox(postgresStore(pool), 'runner');
  });
  afterEach(async () => {
    await pool.end();
    await schema.drop();
  });

  async function dropOurConnections(condition = 'true') {
    const sql = `select pg_terminate_backend(pid) from pg_stat_activity where application_name = $1 and ${condition}`;
    while ((await schema.pool.query(sql, [schema.name])).rowCount === 0) await setTimeout(10);
  }

  test('appends events, approvals and unknown outcomes in one round trip', async () => {
    await box.append('a', 0);
    const query = jest.spyOn(pool, 'query');
    await box.append('a', 1, { approvals: [approvalOf('x')], unknown: [unknownOf('y')] }, ['1', '2']);
    expect(query).toHaveBeenCalledTimes(1);
    expect(await box.approvalIds(MANAGER)).toEqual(['x']);
  });

  test('makes its tables once when many replicas start together', async () => {
    for (const prefix of ['a_', 'b_', 'c_']) {
      const replicas = Array.from(
        { length: 10 },
        () => new Sandbox(postgresStore(pool, { prefix }), 'runner'),
      );
      const appended = await Promise.all(replicas.map((replica, index) => replica.append(`${index}`, 0)));
      expect(appended).toEqual(replicas.map(() => true));
    }
  });

  test('outlives an idle connection that drops', async () => {
    await box.append('a', 0);
    await dropOurConnections();
    while (pool.totalCount > 0) await setTimeout(10);
    expect(await box.append('a', 1)).toBe(true);
  });

  test.each([
    ['an append', 'lock table toolgate_events', 1],
    ['the first migration', 'create table toolgate_setups (id text)', 0],
  ])('outlives a connection that drops in the middle of %s', async (_, obstacle, version) => {
    if (version > 0) await box.append('a', 0);
    const blocker = await schema.pool.connect();
    await blocker.query(`begin; ${obstacle}`);
    const refused = expect(box.append('a', version)).rejects.toThrow(/terminating connection/);
    await dropOurConnections(`wait_event_type = 'Lock'`);
    await refused;
    await blocker.query('rollback');
    blocker.release();
    expect(await box.append('a', version)).toBe(true);
  });

  test('listens to a pool once, however many stores share it', () => {
    for (let count = 0; count < 20; count++) postgresStore(pool);
    expect(pool.listenerCount('error')).toBe(1);
  });

  test('does not prune a run that is taken up again meanwhile', async () => {
    await box.append('a', 0, { finished: true });
    const writer = await schema.pool.connect();
    await writer.query('begin; update toolgate_runs set finished_at = null');
    const pruned = box.store.prune('runner', 0);
    await setTimeout(100);
    await writer.query('commit');
    writer.release();
    expect(await pruned).toBe(0);
  });

  test('needs no right to change tables once the team has made them', async () => {
    const { name } = schema;
    await schema.pool.query(
      `create role ${name}; grant ${name} to current_user; grant usage on schema ${name} to ${name}`,
    );
    const url = new URL(schema.url);
    url.searchParams.set('options', `-c search_path=${name} -c role=${name}`);
    const limited = new Pool({ connectionString: url.href });
    try {
      const app = new Sandbox(postgresStore(limited), 'runner');
      await expect(app.append('a', 0)).rejects.toThrow(/permission denied.*storeMigrations/);
      for (const script of storeMigrations('postgres')) await schema.pool.query(script);
      await schema.pool.query(
        `grant select, insert, update, delete on all tables in schema ${name} to ${name}`,
      );
      expect(await app.append('a', 0, { approvals: [approvalOf('x')] })).toBe(true);
      expect(await app.store.delete(app.id('a'), 1)).toBe(true);
    } finally {
      await limited.end();
      await schema.pool.query(`drop owned by ${name}; drop role ${name}`);
    }
  });
});
