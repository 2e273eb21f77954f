// Made the two dumps beside this file: node test/durability/version-1/make.cjs, after a build and with Postgres's URL set.
// Once version 1 is released they are never made again. A test that fails on them shows that users' runs would be stranded.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const Database = require('libsql');
const { Pool } = require('pg');
const { storeMigrations } = require('toolgate');
const { availableDatabases, scratchDatabase } = require('../../support/scratch-databases.cjs');
const { startReplica } = require('../start-replica.cjs');

const CENTURY_MS = 100 * 365 * 86_400_000;
const actor = { id: 'clerk' };
const by = { id: 'ann', roles: ['manager'] };

async function leaveRuns(database, folder) {
  const deploy = { expiresInMs: CENTURY_MS, mailbox: join(folder, 'mail.jsonl') };
  const replica = startReplica({ database, ledger: join(folder, 'ledger.jsonl'), leaseMs: 1000, deploy });
  const run = (order, amount, more) =>
    replica.call('run', { input: JSON.stringify([{ order, amount }]), actor, requestId: order, ...more });
  const approve = ({ pending }) => replica.call('approve', pending[0].id, { by });
  await run('completed', 5);
  await run('queued', 5, { background: true });
  await run('waiting', 500);
  await approve(await run('approved', 500));
  await approve(await run('half approved', 5000));
  await replica.call('reject', (await run('rejected', 500)).pending[0].id, { by, reason: 'Too much.' });
  await replica.trap({ at: 'after the effect', error: 'The bank hung up.' });
  const { id, calls } = await run('reconciled', 5);
  await replica.call('reconcile', id, calls.at(-1).id, { by, happened: true });
  await replica.trap({ at: 'after the effect', signal: 'SIGKILL' });
  await run('killed', 5).catch(() => replica.ended);
}

async function dump(kind, database) {
  const db = database.sqlite
    ? new Database(database.sqlite)
    : new Pool({ connectionString: database.postgres });
  const select = async (sql) => (database.sqlite ? db.prepare(sql).all() : (await db.query(sql)).rows);
  const literal = (value) => (typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value));
  const lines = [storeMigrations(kind)[0]];
  for (const table of ['runs', 'events', 'listings', 'setups']) {
    // Loaded in this order, listings are numbered afresh by the database.
    for (const { place: _, ...row } of await select(`select * from toolgate_${table} order by 1, 2`)) {
      lines.push(
        `insert into toolgate_${table} (${Object.keys(row).join(', ')}) values (${Object.values(row).map(literal).join(', ')});`,
      );
    }
  }
  await (database.sqlite ? db.close() : db.end());
  return `${lines.join('\n')}\n`;
}

async function main() {
  for (const kind of availableDatabases()) {
    const { folder, database, remove } = await scratchDatabase(kind);
    await leaveRuns(database, folder);
    writeFileSync(join(__dirname, `${kind}.sql`), await dump(kind, database));
    await remove();
  }
}

void main();
