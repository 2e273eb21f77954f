import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import Database from 'libsql';
import { sqliteStore, terminalPolicy, ToolRunner, Verdict } from 'toolgate';
import { scriptedClaude } from 'toolgate/testing';
import { Container } from 'typedi';
import { createErp } from './create-erp';
import { ErpReader, ErpWriter } from './erp';
import { euros } from './euros';
import { Claims, Orders } from './purchasing';
import { script } from './script';
import { readSettings } from './settings';
import { endSpeech, showEvent } from './show-event';

const actor = { id: 'buyer' };

async function main(): Promise<void> {
  const { approve, reject, live, reset, data, question } = readSettings();
  const [erpFile, runsFile] = [join(data, 'erp.db'), join(data, 'runs.db')];
  mkdirSync(data, { recursive: true });
  if (reset)
    for (const file of [erpFile, runsFile, `${runsFile}-wal`, `${runsFile}-shm`])
      rmSync(file, { force: true });
  createErp(erpFile);
  Container.set(ErpReader, new ErpReader(erpFile));
  Container.set(ErpWriter, new ErpWriter(erpFile));

  const unattended = approve || reject;
  const runner = new ToolRunner({
    name: live ? 'purchasing' : 'purchasing-scripted',
    client: live ? new Anthropic() : scriptedClaude(script).client,
    model: 'claude-opus-5-6',
    system:
      'You assist a buyer. Look orders up before you answer. When a delivery is short, say so and file a claim: ' +
      'the buyer is asked before it is sent. Answer briefly, in plain text.',
    tools: [Orders, Claims],
    store: sqliteStore(new Database(runsFile)),
    policy: unattended ? () => Verdict.confirm() : terminalPolicy(),
  });
  console.log(
    live
      ? 'Claude is live.'
      : 'Claude is scripted, so no key is needed; the tools, the database and the gate are real. --live uses the API.',
  );

  // Finishes a run that was cut off after its approval had been decided.
  await runner.admin.recover();
  const options = { actor, onEvent: showEvent };
  const [waiting] = question ? [] : (await runner.approvals({ by: actor })).items;
  const input = question || 'Has order 4500012345 arrived?';
  console.log(waiting ? '\nAn approval from last time is still waiting.' : `\nYou: ${input}`);
  let run = await (waiting ? runner.resume(waiting.runId, options) : runner.run({ input, ...options }));

  while (unattended && run.pending.length > 0) {
    for (const { id, summary } of run.pending) {
      await (approve ? runner.approve(id, { by: actor }) : runner.reject(id, { by: actor }));
      console.log(
        `\n${approve ? 'Approved by --approve' : 'Rejected by --reject'}: ${JSON.stringify(summary)}`,
      );
    }
    run = await runner.resume(run.id, options);
  }
  endSpeech();
  if (run.status !== 'completed') console.log(`\nThe run is ${run.status} (${run.stopReason}).`);

  const claims = Container.get(ErpReader).claims();
  console.log(
    claims.length === 0 ? '\nThe claims table is empty.' : '\nThe claims table (--reset empties it):',
  );
  for (const { claimId, orderId, quantity, sku, amountCents } of claims) {
    console.log(`  ${claimId}  order ${orderId}  ${quantity} x ${sku}  ${euros(amountCents)}`);
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
