import { setTimeout } from 'node:timers/promises';
import Database from 'libsql';
import { sqliteStore } from 'toolgate';
import { eventOf, Sandbox } from '../../src/testing/store-contract-samples';
import { scratchFiles } from '../support/scratch-files';

const newFile = scratchFiles();
const boxOn = (db) => new Sandbox(sqliteStore(db), 'runner');
const pragma = (db, name) => Object.values(db.prepare(`pragma ${name}`).all()[0])[0];

afterEach(() => jest.restoreAllMocks());

test('sets WAL, full syncs and a busy timeout, and keeps a timeout that the app chose', async () => {
  const [plain, tuned] = [new Database(newFile('db')), new Database(newFile('db'))];
  tuned.exec('pragma synchronous = off; pragma busy_timeout = 1234');
  for (const db of [plain, tuned]) {
    await boxOn(db).append('a', 0);
    expect([pragma(db, 'journal_mode'), pragma(db, 'synchronous')]).toEqual(['wal', 2]);
  }
  expect([pragma(plain, 'busy_timeout'), pragma(tuned, 'busy_timeout')]).toEqual([100, 1234]);
});

test.each([
  ['before the first use', false],
  ['later', true],
])('does not lose a write to the rollback of a transaction that the app opened %s', async (_, used) => {
  const file = newFile('db');
  const db = new Database(file);
  const box = boxOn(db);
  if (used) await box.store.now();
  db.exec('begin; create table theirs (id integer)');
  const writes = Promise.all([box.append('a', 0), box.store.saveSetup('setup', '{}')]);
  expect(await Promise.race([writes, setTimeout(50, 'waiting')])).toBe('waiting');
  db.exec('rollback');
  await writes;

  const elsewhere = boxOn(new Database(file));
  expect(await elsewhere.events('a')).toEqual([eventOf('event')]);
  expect(await elsewhere.store.readSetup('setup')).toBe('{}');
});

test('waits for a transaction on another connection of this process without blocking it', async () => {
  const file = newFile('db');
  const [theirs, box] = [new Database(file), boxOn(new Database(file))];
  await box.store.now();
  theirs.exec('begin immediate');
  const append = box.append('a', 0);
  await setTimeout(20);
  theirs.exec('commit');
  expect(await append).toBe(true);
});

test('gives up on a transaction that never ends, says why, and leaves it open', async () => {
  const db = new Database(':memory:');
  const box = boxOn(db);
  await box.store.now();
  db.exec('begin');
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 4000));
  await expect(box.append('a', 0)).rejects.toThrow(/End your own transaction/);
  expect(db.inTransaction).toBe(true);
  db.exec('commit');
  expect(await box.append('a', 0)).toBe(true);
});

test('reports a full disk, and works again once there is room', async () => {
  const db = new Database(newFile('db'));
  const box = boxOn(db);
  await box.append('a', 0);
  db.exec(`pragma max_page_count = ${Number(pragma(db, 'page_count'))}`);
  await expect(box.append('a', 1, {}, ['x'.repeat(100_000)])).rejects.toMatchObject({ code: 'SQLITE_FULL' });
  db.exec('pragma max_page_count = 100000');
  expect(await box.append('a', 1)).toBe(true);
});

test('rejects a write once the app has closed the database', async () => {
  const db = new Database(newFile('db'));
  const box = boxOn(db);
  await box.append('a', 0);
  db.close();
  await expect(box.append('a', 1)).rejects.toMatchObject({ message: expect.stringMatching(/not open/) });
});

test.each(['runs.db', undefined, {}])('refuses %p for a database', (db: any) => {
  expect(() => sqliteStore(db)).toThrow(/takes an open database/);
});

test('refuses a database whose methods return promises', async () => {
  const Promised = require('libsql/promise');
  const use = async () => boxOn(new Promised(':memory:')).append('a', 0);
  await expect(use()).rejects.toThrow(/synchronous/);
});
