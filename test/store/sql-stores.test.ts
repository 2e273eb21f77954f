import Database from 'libsql';
import { postgresStore, sqliteStore, storeMigrations, ToolConfigError } from 'toolgate';
import type { SqlStoreOptions, Store } from 'toolgate';
import { approvalOf, MANAGER, Sandbox } from '../../src/testing/store-contract-samples';
import { actor, ann, asking } from '../durability/deployment';
import { scratchFiles } from '../support/scratch-files';
import { describePostgres, postgresSchema } from '../support/servers';

const { refundRunner } = require('../durability/refund-app.cjs');
const newFile = scratchFiles();

interface Subject {
  store(options?: SqlStoreOptions): Store;
  exec(sql: string): Promise<unknown>;
  count(table: string): Promise<number>;
  close(): Promise<unknown>;
}

function behavesAsSql(database: 'sqlite' | 'postgres', open: () => Promise<Subject>) {
  let db: Subject;
  beforeEach(async () => (db = await open()));
  afterEach(() => db.close());
  const box = (options?: SqlStoreOptions) => new Sandbox(db.store(options), 'runner');

  test('is sent each event once, and keeps one catalog for all runs and replicas', async () => {
    const store = db.store();
    const append = jest.spyOn(store, 'append');
    const journals: unknown[] = [];
    for (const order of ['a', 'b', 'c']) {
      const runner = refundRunner({ store, ledger: newFile('jsonl') });
      const { id, pending } = await runner.run(asking(order, 500));
      await runner.approve(pending[0].id, { by: ann });
      expect((await runner.resume(id, { actor })).status).toBe('completed');
      journals.push(...(await runner.journal(id, { actor })));
    }
    expect(append.mock.calls.flatMap(([, , events]) => events)).toEqual(journals);
    expect(JSON.stringify(journals)).not.toContain('input_schema');
    expect(await db.count('toolgate_setups')).toBe(1);
  });

  test('keeps stores with different prefixes apart', async () => {
    const longest = { prefix: 'p'.repeat(40) };
    expect(await box().append('a', 0)).toBe(true);
    expect(await box(longest).append('a', 0)).toBe(true);
    expect(await db.count('toolgate_runs')).toBe(1);
    expect(await db.count(`${longest.prefix}runs`)).toBe(1);
  });

  test('works on tables that the team made from storeMigrations', async () => {
    for (const script of storeMigrations(database, { prefix: 'own_' })) await db.exec(script);
    expect(await box({ prefix: 'own_' }).append('a', 0)).toBe(true);
    expect(await db.count('own_migrations')).toBe(1);
  });

  test('refuses tables of a newer version, and leaves them alone', async () => {
    await box().append('a', 0);
    await db.exec('insert into toolgate_migrations values (2)');
    await expect(box().append('a', 1)).rejects.toMatchObject({
      name: 'ToolConfigError',
      message: expect.stringMatching(/version 2.*Upgrade toolgate/),
    });
    expect(await db.count('toolgate_events')).toBe(1);
  });

  test('says why a migration failed, keeps none of it, and tries again on the next use', async () => {
    await db.exec('create table toolgate_setups (theirs text)');
    const ours = box();
    await expect(ours.append('a', 0)).rejects.toThrow(/toolgate_setups.*already exists.*another `prefix`/);
    await expect(db.count('toolgate_runs')).rejects.toBeDefined();
    await db.exec('drop table toolgate_setups');
    expect(await ours.append('a', 0)).toBe(true);
  });

  test('keeps none of an append whose last part the database refuses', async () => {
    const ours = box();
    await ours.append('a', 0);
    await db.exec('create unique index one_a_run on toolgate_listings (run)');
    await expect(
      ours.append('a', 1, { approvals: ['x', 'y'].map((id) => approvalOf(id)) }),
    ).rejects.toBeDefined();
    expect(await db.count('toolgate_events')).toBe(1);
    expect(await ours.approvals(MANAGER)).toEqual([]);
    expect(await ours.append('a', 1)).toBe(true);
  });

  test('leaves no row of a pruned run behind, however many there are', async () => {
    const ours = box();
    const approvals = [approvalOf('x', { status: 'approved' })];
    await Promise.all(
      Array.from({ length: 450 }, (_, id) => ours.append(`${id}`, 0, { finished: true, approvals })),
    );
    expect(await ours.store.prune('runner', 0)).toBe(450);
    for (const table of ['runs', 'events', 'listings']) expect(await db.count(`toolgate_${table}`)).toBe(0);
  });

  test('goes by the clock of the database when that of the process is a day ahead', async () => {
    const ours = box();
    const now = Date.now();
    const expiresAt = new Date(now + 60_000).toISOString();
    const due = { owner: 'one', leaseMs: 60_000 };
    await ours.append('a', 0, { due, finished: true, approvals: [approvalOf('x', { expiresAt })] });
    const skew = jest.spyOn(Date, 'now').mockReturnValue(now + 86_400_000);
    try {
      expect(await ours.store.now()).toBeLessThan(now + 60_000);
      expect(await ours.due()).toEqual([]);
      expect(await ours.approvalIds(MANAGER)).toEqual(['x']);
      expect(await ours.store.prune('runner', 60_000)).toBe(0);
    } finally {
      skew.mockRestore();
    }
  });

  test('refuses the cursor of another list', async () => {
    const ours = box();
    await ours.append('a', 0, { approvals: ['x', 'y'].map((id) => approvalOf(id)) });
    const query = { runner: 'runner', by: MANAGER, limit: 1 };
    const { cursor } = await ours.store.approvals({ ...query, view: 'open' });
    await expect(ours.store.approvals({ ...query, view: 'past', cursor })).rejects.toThrow(ToolConfigError);
  });

  test.each(['', 'Upper_', '1st', 'app.toolgate_', 'a; drop table b', 'pg_', 'sqlite_', 'p'.repeat(41), 7])(
    'refuses the prefix %p at once',
    (prefix: any) => {
      expect(() => db.store({ prefix })).toThrow(/prefix .* can't be used/);
      expect(() => storeMigrations(database, { prefix })).toThrow(ToolConfigError);
    },
  );

  test.each([{ tablePrefix: 'a_' }, 'a_', null])('refuses the options %p', (options: any) => {
    expect(() => db.store(options)).toThrow(/one option/);
  });
}

describe('on SQLite', () =>
  behavesAsSql('sqlite', async () => {
    const db = new Database(':memory:');
    return {
      store: (options) => sqliteStore(db, options),
      exec: async (sql) => db.exec(sql),
      count: async (table) => db.prepare(`select 1 from ${table}`).all().length,
      close: async () => db.close(),
    };
  }));

describePostgres('on Postgres', () =>
  behavesAsSql('postgres', async () => {
    const { pool, drop } = await postgresSchema();
    return {
      store: (options) => postgresStore(pool, options),
      exec: (sql) => pool.query(sql),
      count: async (table) => (await pool.query(`select 1 from ${table}`)).rows.length,
      close: drop,
    };
  }),
);

test('storeMigrations names the databases that it knows', () => {
  expect(() => storeMigrations('mysql' as any)).toThrow(/'postgres' or 'sqlite', not 'mysql'/);
});
