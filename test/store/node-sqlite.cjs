// Runs the store contract on node:sqlite, which needs a newer Node than the rest: node --test test/store/node-sqlite.cjs
const { equal } = require('node:assert/strict');
const { DatabaseSync } = require('node:sqlite');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');
const { sqliteStore } = require('toolgate');
const { storeContract } = require('toolgate/testing');

for (const { title, check } of storeContract) {
  void test(title, () => check(sqliteStore(new DatabaseSync(':memory:'))));
}

void test('does not lose a write to the rollback of the app’s transaction', async () => {
  const db = new DatabaseSync(':memory:');
  const store = sqliteStore(db);
  await store.now();
  db.exec('begin');
  const saved = store.saveSetup('setup', '{}');
  await setTimeout(20);
  db.exec('rollback');
  await saved;
  equal(await store.readSetup('setup'), '{}');
});
