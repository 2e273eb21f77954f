// Rewrites the marked parts of docs/performance.md, and its chart, from bench/results.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { chartOf } from './report/chart.mjs';
import { figureTable, goalTable, verdictsOf } from './report/tables.mjs';
import { PEER_ROWS, ROWS, WAY_ROWS } from './rows/rows.mjs';

const at = (path) => new URL(path, import.meta.url);
const { machine, seconds, samples } = JSON.parse(readFileSync(at('results.json'), 'utf8'));

function part(name) {
  if (name === 'goals') return goalTable(verdictsOf(PEER_ROWS, samples));
  if (name === 'ways') return goalTable(verdictsOf(WAY_ROWS, samples));
  if (name !== 'machine') return figureTable(name, ROWS, samples);
  const { date, cores, cpu, memoryGiB, system, node, packages } = machine;
  const versions = Object.entries(packages).map(([name, version]) => `\`${name}\` ${version}`);
  return (
    `Measured on ${date} in one run of ${Math.round(seconds / 60)} minutes: ` +
    `${cores} cores (${cpu}), ${memoryGiB} GiB, ${system}, Node ${node}; ${versions.join(', ')}.`
  );
}

const page = at('../docs/performance.md');
writeFileSync(
  page,
  readFileSync(page, 'utf8').replace(
    /(<!-- ([\w-]+) -->\n)[^]*?(<!-- end -->)/g,
    (_, start, name, end) => `${start}\n${part(name)}\n\n${end}`,
  ),
);
writeFileSync(at('../docs/images/performance.svg'), chartOf(samples));
