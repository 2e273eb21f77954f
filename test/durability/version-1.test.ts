import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { postgresStore, sqliteStore, storeMigrations, type Store } from 'toolgate';
import { scratchFiles } from '../support/scratch-files';
import { describePostgres, postgresSchema } from '../support/servers';
import { actor, ann, asking, bob, refundOutcomes } from './deployment';

const { refundRunner } = require('./refund-app.cjs');
const { readLines } = require('./start-replica.cjs');

const newFile = scratchFiles();
const dumpOf = (database: string) => readFileSync(join(__dirname, 'version-1', `${database}.sql`), 'utf8');

async function finishesItsRuns(store: Store) {
  const ledger = newFile('jsonl');
  const runner = refundRunner({ store, ledger });
  const ordersFor = async (query) => (await runner.approvals(query)).items.map(({ input }) => input.order);
  expect(await ordersFor({ by: ann })).toEqual(['waiting']);
  expect(await ordersFor({ by: ann, view: 'past' })).toEqual(['rejected', 'half approved', 'approved']);
  for (const { id } of (await runner.approvals({ by: bob })).items) await runner.approve(id, { by: bob });
  expect(await runner.admin.recover()).toBe(6);

  const again = (order: string) => runner.run({ ...asking(order, 5), requestId: order });
  const succeeded = ['completed', 'queued', 'waiting', 'approved', 'half approved', 'reconciled'];
  const others = { killed: 'unknown', rejected: 'denied' };
  for (const order of [...succeeded, ...Object.keys(others)]) {
    const run = await again(order);
    expect([order, run.status, ...refundOutcomes(run)]).toEqual([
      order,
      'completed',
      others[order] ?? 'succeeded',
    ]);
  }
  expect((await runner.admin.unknownOutcomes()).items).toMatchObject([{ input: { order: 'killed' } }]);
  await runner.send((await again('completed')).id, { ...asking('one more', 5), actor });
  const refunded: string[] = readLines(ledger).map(({ order }) => order);
  expect(refunded.sort()).toEqual(['approved', 'half approved', 'one more', 'queued', 'waiting']);
}

test.each(['sqlite', 'postgres'] as const)(
  'the first migration for %s is still as it was released',
  (database) => {
    expect(dumpOf(database)).toContain(storeMigrations(database)[0]);
  },
);

test('a SQLite database of version 1 opens, and its runs finish', async () => {
  const db = new Database(newFile('db'));
  db.exec(dumpOf('sqlite'));
  await finishesItsRuns(sqliteStore(db));
});

describePostgres('a Postgres database of version 1', () => {
  test('opens, and its runs finish', async () => {
    const { pool, drop } = await postgresSchema();
    try {
      await pool.query(dumpOf('postgres'));
      await finishesItsRuns(postgresStore(pool));
    } finally {
      await drop();
    }
  });
});
