import assert from 'node:assert/strict';
import { sqliteStore } from 'toolgate';
import { heldBytes } from '../harness/held-bytes.mjs';
import { gatedRunner } from '../work/gated-runner.mjs';
import { scratchSqlite } from '../work/scratch-sqlite.mjs';
import { stage } from '../work/stage.mjs';

/** What the process keeps of runs that wait for approval in SQLite. */
export function prepare({ runs, ...params }) {
  const { db, close } = scratchSqlite();
  const { ledger, settings } = stage(params);
  const { pause } = gatedRunner(settings, sqliteStore(db));
  async function round() {
    const before = await heldBytes();
    ledger.count = 0;
    for (let run = 0; run < runs; run++) await pause();
    assert.equal(ledger.count, runs * (ledger.callsARun - 1));
    return { kilobytes: ((await heldBytes()) - before) / runs / 1000 };
  }
  return { round, close };
}
