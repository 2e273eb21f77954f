import assert from 'node:assert/strict';
import { postgresStore, sqliteStore } from 'toolgate';
import { repeat } from '../harness/repeat.mjs';
import { gatedRunner } from '../work/gated-runner.mjs';
import { scratchPostgres } from '../work/scratch-postgres.mjs';
import { scratchSqlite } from '../work/scratch-sqlite.mjs';
import { stage } from '../work/stage.mjs';
import { ACTOR, MANAGER } from '../work/toolgate-options.mjs';

/** Pause, approve and resume, one run after another. */
export async function prepare({ database, postgres, ...params }) {
  const { db, pool, close } = database === 'postgres' ? await scratchPostgres(postgres) : scratchSqlite();
  const { replies, answer, ledger, settings } = stage(params);
  const { runner, pause } = gatedRunner(settings, db ? sqliteStore(db) : postgresStore(pool));

  async function cycle() {
    const { id, pending } = await pause();
    assert.equal(ledger.count, ledger.callsARun - 1);
    await runner.approve(pending[0].id, { by: MANAGER });
    assert.equal((await runner.resume(id, { actor: ACTOR })).text, answer);
    ledger.settle();
  }
  async function round(ms) {
    const { cpuMs, wallMs } = await repeat(cycle, ms);
    return { cpuMs, perSecond: 1000 / wallMs, msAReply: wallMs / replies.length };
  }
  return { round, close };
}
