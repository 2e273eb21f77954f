// npm run chaos -- [--runs 2000] [--workers 4] [--seed 1] [--database sqlite|postgres]
// The seed fixes what is asked and decided. Where a blow lands also depends on timing.
const { createHash } = require('node:crypto');
const { join } = require('node:path');
const { parseArgs } = require('node:util');
const { openStore, refundRunner } = require('../durability/refund-app.cjs');
const { readLines } = require('../durability/start-replica.cjs');
const { availableDatabases, scratchDatabase } = require('../support/scratch-databases.cjs');
const { audit, barredCalls } = require('./audit.cjs');
const { Cluster } = require('./cluster.cjs');
const { planRun, playRun } = require('./customers.cjs');

const CUSTOMERS_AT_ONCE = 40;
// Blows follow progress, not the clock, so that a slow machine gets no more of them than a fast one.
const RUNS_PER_STRIKE = 4;

function seeded(seed) {
  let draws = 0;
  const next = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE();
  return { pick: (choices) => choices[next() % choices.length] };
}

async function chaos(kind, { runs, workers, seed }) {
  const { folder, database, dropConnections, remove } = await scratchDatabase(kind);
  const ledger = join(folder, 'ledger.jsonl');
  const random = seeded(seed);
  const plans = Array.from({ length: runs }, (_, index) => planRun(index, random));
  const cluster = new Cluster(workers, { database, ledger, leaseMs: 1000 }, random);
  const started = performance.now();
  const waiting = plans.entries();
  const customer = async () => {
    for (const [index, plan] of waiting) {
      if (index >= CUSTOMERS_AT_ONCE && index % RUNS_PER_STRIKE === 0) {
        await cluster.strike();
        const dropped = (await dropConnections?.()) ?? 0;
        cluster.harm['dropped connections'] += dropped;
      }
      await playRun(plan, cluster).catch((error) => (plan.error = `${error.name}: ${error.message}`));
    }
  };
  try {
    await Promise.all(Array.from({ length: CUSTOMERS_AT_ONCE }, customer)).finally(() => cluster.stop());
    const seconds = Math.round((performance.now() - started) / 1000);
    return report(
      `${kind}: ${runs} runs, ${workers} workers, seed ${seed}, ${seconds} s`,
      await observe(plans, database, ledger),
      cluster.harm,
    );
  } finally {
    await remove();
  }
}

async function observe(plans, database, ledger) {
  const { store, close } = openStore(database);
  const runner = refundRunner({ store });
  const effects = new Map();
  for (const { order } of readLines(ledger)) effects.set(order, (effects.get(order) ?? 0) + 1);
  const listed = new Set();
  let cursor;
  do {
    const page = await runner.admin.unknownOutcomes({ cursor });
    for (const { input } of page.items) listed.add(input.order);
    cursor = page.cursor;
  } while (cursor);

  for (const plan of plans.filter(({ id }) => id)) {
    const { status, calls } = await runner.get(plan.id, { actor: plan.actor });
    plan.status = status;
    const journal = await runner.journal(plan.id, { actor: plan.actor });
    const barred = barredCalls(journal);
    for (const refund of plan.refunds) {
      const { order, approvalId, clicks } = refund;
      const call = calls.find(({ input }) => input.order === order);
      refund.outcome = call?.outcome;
      refund.isLate = journal.some(({ type, callId }) => type === 'call_reconciled' && callId === call?.id);
      refund.effects = effects.get(order) ?? 0;
      refund.isListed = listed.has(order);
      refund.isBarred = barred.has(call?.id);
      refund.approval = approvalId && (await runner.approval(approvalId, { by: clicks[0].by }));
    }
  }
  await close();
  return plans;
}

function report(title, runs, { crashes, ...harm }) {
  const refunds = runs.flatMap((run) => run.refunds);
  const outcomes = {};
  for (const { outcome = 'never proposed' } of refunds) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  const late = refunds.filter(({ isLate }) => isLate).length;
  const decisions = refunds.flatMap((refund) => refund.decisions).length;
  const faults = { ...audit(runs), 'workers that crashed by themselves': crashes };
  const list = (counts) => Object.entries(counts).map(([name, count]) => `${count} ${name}`);
  console.log(title);
  console.log(`  done to it: ${list({ ...harm, decisions }).join(', ')}`);
  console.log(`  refunds: ${list(outcomes).join(', ')}; ${late} were unknown until a late result came`);
  for (const line of list(faults)) console.log(`  ${line}`);
  for (const run of runs.filter((one) => Object.values(audit([one])).some(Boolean)).slice(0, 3)) {
    console.log(`  at fault: ${JSON.stringify(run)}`);
  }
  if (harm.kills === 0)
    console.log('  No worker was killed, so this shows nothing. Ask for more runs and workers.');
  return harm.kills > 0 && !Object.values(faults).some(Boolean);
}

async function main() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { database, ...numbers } = parseArgs({
    options: { runs: text('2000'), workers: text('4'), seed: text('1'), database: text() },
  }).values;
  const settings = Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, Number(value)]));
  if (!Object.values(settings).every((value) => Number.isSafeInteger(value) && value > 0)) {
    throw new Error('--runs, --workers and --seed take whole numbers above 0.');
  }
  const kinds = availableDatabases().filter((kind) => !database || kind === database);
  if (kinds.length === 0) throw new Error('--database takes sqlite, or postgres if its URL is set.');
  for (const kind of kinds) if (!(await chaos(kind, settings))) process.exitCode = 1;
}

void main();
