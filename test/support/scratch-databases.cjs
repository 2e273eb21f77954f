const { randomUUID } = require('node:crypto');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { Pool } = require('pg');

/** The databases that a script can run on here. */
function availableDatabases() {
  if (process.env.TOOLGATE_TEST_POSTGRES_URL) return ['sqlite', 'postgres'];
  console.log('Postgres is left out: set TOOLGATE_TEST_POSTGRES_URL to run on it too.');
  return ['sqlite'];
}

/** An empty folder, with a SQLite file in it or a Postgres schema beside it. */
async function scratchDatabase(kind) {
  const folder = mkdtempSync(join(tmpdir(), 'toolgate-'));
  const removeFolder = () => rmSync(folder, { recursive: true, force: true });
  if (kind === 'sqlite')
    return { folder, database: { sqlite: join(folder, 'runs.db') }, remove: removeFolder };

  const { name, url, pool, drop } = await postgresSchema(process.env.TOOLGATE_TEST_POSTGRES_URL);
  const address = new URL(url);
  address.searchParams.set('application_name', name);
  return {
    folder,
    database: { postgres: address.href },
    /** Ends about half of the connections that were opened with `database`, and no others. */
    async dropConnections() {
      const sql =
        'select pg_terminate_backend(pid) from pg_stat_activity where application_name = $1 and random() < 0.5';
      return (await pool.query(sql, [name])).rowCount;
    },
    remove: () => drop().finally(removeFolder),
  };
}

async function postgresSchema(serverUrl) {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const address = new URL(serverUrl);
  address.searchParams.set('options', `-c search_path=${name}`);
  const pool = new Pool({ connectionString: address.href });
  await pool.query(`create schema ${name}`);
  const drop = async () => {
    await pool.query(`drop schema ${name} cascade`);
    await pool.end();
  };
  return { name, url: address.href, pool, drop };
}

module.exports = { availableDatabases, postgresSchema, scratchDatabase };
