import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { install } from './harness/install.mjs';
import { describeMachine } from './harness/machine.mjs';
import { measureRow } from './harness/measure-row.mjs';
import { goalTable, rowTable, verdictsOf } from './report/tables.mjs';
import { ROWS } from './rows/rows.mjs';

const NAMES = ROWS.map(({ name }) => name);
const USAGE = `Usage: npm run bench -- [row ...] [options]

Rows (by default, all): ${NAMES.join(' ')}

  --postgres URL  for the postgres and bullmq rows, which make and drop a schema of their own
  --redis URL     for the bullmq row
  --effort N      makes warm-ups and rounds N times as long
  --installed     uses what the last run packed and installed
  --save          writes bench/results.json, and from it the tables and chart of docs/performance.md`;

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  try {
    const options = { postgres: text, redis: text, effort: text, installed: flag, save: flag, help: flag };
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals } = readArguments();
const { postgres, redis, installed, save, help } = values;
const effort = Number(values.effort ?? 1);
if (help) {
  console.log(USAGE);
  process.exit();
}
for (const name of positionals) if (!NAMES.includes(name)) refuse(`There is no row "${name}".`);
if (!(effort > 0 && Number.isFinite(effort))) refuse('--effort takes a number above 0.');
if (save && (positionals.length > 0 || !postgres || !redis)) {
  refuse('--save takes all figures in one run: name no row, and give --postgres and --redis.');
}

if (!installed) {
  console.log(
    'Packing toolgate and installing the peers. The first time, this may compile better-sqlite3.\n',
  );
  install();
}
const started = performance.now();
const samples = {};
for (const row of ROWS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
  const missing = row.needs?.filter((server) => !values[server]) ?? [];
  if (missing.length > 0) {
    console.log(
      `Skipped ${row.name}: it needs ${missing.map((server) => `--${server} URL`).join(' and ')}.\n`,
    );
    continue;
  }
  samples[row.name] = await measureRow(row, { effort, servers: { postgres, redis } });
  console.log(`${rowTable(row.name, samples[row.name])}\n`);
}
const seconds = Math.round((performance.now() - started) / 1000);
console.log(`${goalTable(verdictsOf(ROWS, samples))}\n\nMeasured in ${seconds} s.`);

if (save) {
  writeFileSync(
    new URL('results.json', import.meta.url),
    JSON.stringify({ machine: describeMachine(), effort, seconds, samples }),
  );
  await import('./report.mjs');
}
