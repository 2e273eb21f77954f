import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { sqliteStore } from 'toolgate';
import { createInbox } from 'toolgate/inbox';
import { repeat } from '../harness/repeat.mjs';
import { gatedRunner } from '../work/gated-runner.mjs';
import { scratchSqlite } from '../work/scratch-sqlite.mjs';
import { stage } from '../work/stage.mjs';
import { MANAGER } from '../work/toolgate-options.mjs';

const PAGE = 50;

/** A manager lists a page and approves all on it, over HTTP on loopback. The times include the client's work. */
export async function prepare({ open, ...params }) {
  const sqlite = scratchSqlite();
  const { runner, pause } = gatedRunner(stage(params).settings, sqliteStore(sqlite.db));
  const addApprovals = async (count) => {
    for (let run = 0; run < count; run++) await pause();
  };
  await addApprovals(open);
  const server = createServer(createInbox({ runner, authenticate: () => MANAGER })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const api = async (path, init) =>
    (await fetch(`http://127.0.0.1:${server.address().port}/api/${path}`, init)).json();

  async function round(ms) {
    let items;
    const listing = await repeat(async () => {
      ({ items } = await api(`approvals?limit=${PAGE}`));
      assert.equal(items.length, PAGE);
    }, ms);
    const approving = await repeat(async () => {
      for (const { id } of items) {
        const init = {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ id }),
        };
        assert.equal((await api('approve', init)).approval.status, 'approved');
      }
    }, 0);
    await addApprovals(PAGE);
    return { listMs: listing.wallMs, approveMs: approving.wallMs / PAGE };
  }
  return { round, close: sqlite.close };
}
