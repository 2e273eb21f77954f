// npm run bench:scale
// Times an inbox page and a recovery pass in a store of 1,000 runs and in one of 100,000, in alternating rounds.
const { cpus } = require('node:os');
const { openStore, refundRunner } = require('../../test/durability/refund-app.cjs');
const { availableDatabases, scratchDatabase } = require('../../test/support/scratch-databases.cjs');
const { fill, CLERK, MANAGER, PAGE } = require('./fill.cjs');

const SIZES = [1000, 100_000];
const ROUNDS = 300;
const MOST_RATIO = 2;

const page = (query, length) => async (runner) => {
  const { items } = await runner.approvals({ ...query, limit: PAGE });
  if (items.length !== length) throw new Error(`A page held ${items.length} approvals, not ${length}.`);
};
const recover = (count) => async (runner) => {
  if ((await runner.admin.recover()) !== count) throw new Error(`A pass did not carry on ${count} runs.`);
};

const WORK = [
  {
    name: 'Inbox page; about a quarter are mine',
    timed: page({ by: { ...MANAGER, tenant: 'busy' } }, PAGE),
  },
  { name: 'Inbox page; 20 are mine, the rest are others’', timed: page({ by: MANAGER }, PAGE) },
  { name: 'Inbox page; none are mine', timed: page({ by: { id: 'idle', roles: ['auditor', 'sales'] } }, 0) },
  { name: 'Page of past decisions', timed: page({ by: MANAGER, view: 'past' }, PAGE) },
  { name: 'Recovery pass, nothing due', timed: recover(0) },
  {
    name: 'Recovery pass, one run due',
    before: (runner) => runner.run({ input: '[{"order":"due","amount":5}]', actor: CLERK, background: true }),
    timed: recover(1),
  },
];

async function measure(kind) {
  const subjects = [];
  try {
    for (const size of SIZES) {
      const { folder, database, remove } = await scratchDatabase(kind);
      const { store, close } = openStore(database);
      subjects.push({ runner: refundRunner({ store, ledger: `${folder}/ledger` }), close, remove });
      await fill(database, size, `${folder}/ledger`);
    }
    for (const { name, before, timed } of WORK) {
      const times = subjects.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const index of round % 2 ? [0, 1] : [1, 0]) {
          await before?.(subjects[index].runner);
          const started = performance.now();
          await timed(subjects[index].runner);
          times[index].push(performance.now() - started);
        }
      }
      const [small, large] = times.map((list) => list.sort((a, b) => a - b)[ROUNDS / 2]);
      console.log(
        `| ${kind} | ${name} | ${small.toFixed(3)} | ${large.toFixed(3)} | ${(large / small).toFixed(2)} |`,
      );
      if (large / small > MOST_RATIO) process.exitCode = 1;
    }
  } finally {
    for (const { close, remove } of subjects) await close().then(remove);
  }
}

async function main() {
  const kinds = availableDatabases();
  console.log(`Median ms of ${ROUNDS}. Node ${process.version}, ${cpus().length} x ${cpus()[0].model}\n`);
  console.log('| Store | Work | 1,000 runs | 100,000 runs | Ratio |\n|---|---|---|---|---|');
  for (const kind of kinds) await measure(kind);
}

void main();
