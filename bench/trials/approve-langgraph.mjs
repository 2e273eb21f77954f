import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { Command } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { humanInTheLoopMiddleware } from 'langchain';
import { repeat } from '../harness/repeat.mjs';
import { agentOf } from '../runners/langchain.mjs';
import { scratchSqlite } from '../work/scratch-sqlite.mjs';
import { stage } from '../work/stage.mjs';
import { QUESTION } from '../work/tools.mjs';

/** What approve.mjs does, on the same driver with the same settings. */
export function prepare({ durability, ...params }) {
  const { db, close } = scratchSqlite();
  const { answer, ledger, settings } = stage({ ...params, stream: false });
  const agent = agentOf(settings, {
    checkpointer: new SqliteSaver(db),
    middleware: [humanInTheLoopMiddleware({ interruptOn: { refund: true } })],
  });

  async function cycle() {
    const config = { configurable: { thread_id: randomUUID() }, durability };
    const paused = await agent.invoke({ messages: [{ role: 'user', content: QUESTION }] }, config);
    assert.equal(paused.__interrupt__.length, 1);
    assert.equal(ledger.count, ledger.callsARun - 1);
    const done = await agent.invoke(new Command({ resume: { decisions: [{ type: 'approve' }] } }), config);
    assert.equal(done.messages.at(-1).text, answer);
    ledger.settle();
  }
  async function round(ms) {
    const { cpuMs, wallMs } = await repeat(cycle, ms);
    return { cpuMs, perSecond: 1000 / wallMs };
  }
  return { round, close };
}
