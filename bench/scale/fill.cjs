const { setImmediate } = require('node:timers/promises');
const Database = require('libsql');
const { Pool } = require('pg');
// By path: bench is a package of its own, in which `toolgate` is a packed copy, if it is there at all.
const { memoryStore, postgresStore, sqliteStore } = require('../..');
const { refundRunner } = require('../../test/durability/refund-app.cjs');

const PAGE = 20;
const CLERK = { id: 'clerk' };
const MANAGER = { id: 'ann', roles: ['manager'] };

/** The journal and projection of a real run, waiting for its approval and then finished. */
async function sampleRuns(ledger) {
  const store = memoryStore();
  const append = store.append.bind(store);
  let projection;
  store.append = (...args) => ((projection = args[3]), append(...args));
  const runner = refundRunner({ store, ledger });
  const { id, pending } = await runner.run({ input: '[{"order":"sample","amount":500}]', actor: CLERK });
  const snapshot = async () => ({
    events: await runner.journal(id, { actor: CLERK }),
    approval: await runner.approval(pending[0].id, { by: MANAGER }),
    projection,
  });
  const open = await snapshot();
  await runner.approve(pending[0].id, { by: MANAGER });
  await runner.resume(id, { actor: CLERK });
  return { open, finished: await snapshot() };
}

/** Whose the nth of `count` open approvals is. MANAGER's are the newest, so that a scan would have to pass all others. */
function audienceOf(nth, count) {
  if (nth >= count - PAGE) return {};
  return [
    { requester: { ...CLERK, tenant: 'busy' } },
    { requester: { ...CLERK, tenant: `tenant ${nth}` } },
    { requester: { id: `clerk ${nth}` }, requires: { kind: 'confirm' } },
    { requires: { kind: 'escalate', role: 'director', quorum: 1 } },
  ][nth % 4];
}

function withoutSyncs(url) {
  const address = new URL(url);
  address.searchParams.set('options', `${address.searchParams.get('options')} -c synchronous_commit=off`);
  return address.href;
}

/** Stores `size` copies of the samples, a tenth of them open. Only this connection skips the wait for the disk. */
async function fill(database, size, ledger) {
  const db = database.sqlite && new Database(database.sqlite);
  const pool = !db && new Pool({ connectionString: withoutSyncs(database.postgres), max: 2 });
  const store = db ? sqliteStore(db) : postgresStore(pool);
  await store.now();
  db?.exec('pragma synchronous = off');

  const { open, finished } = await sampleRuns(ledger);
  const copy = (index) => {
    const isOpen = index % 10 === 0;
    const { events, projection, approval } = isOpen ? open : finished;
    const runId = `run_${crypto.randomUUID().replaceAll('-', '')}`;
    const approvals = [
      { ...approval, id: `${runId}.1`, runId, ...(isOpen && audienceOf(index / 10, size / 10)) },
    ];
    return store.append(runId, 0, events, { ...projection, approvals });
  };
  for (let index = 0; index < size; index += 2) {
    await Promise.all([copy(index), copy(index + 1)]);
    await setImmediate();
  }
  if (db) return void db.close();
  // As autovacuum would have, had the runs come in over time.
  await pool.query('analyze toolgate_runs, toolgate_events, toolgate_listings');
  await pool.end();
}

module.exports = { CLERK, fill, MANAGER, PAGE };
