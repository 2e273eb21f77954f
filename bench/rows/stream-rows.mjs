import { FLOOR, only, OURS, SDK, SDK_THREADS, STREAMED, TOOLGATE } from './entrants.mjs';
import { flat, timesLess } from './goals.mjs';

/** A row with the given peers, and one at ten times its size with the best of them. */
function rowPair(name, [heading, tenfoldHeading], workOf, peers = STREAMED) {
  const tenfold = `${name}-x10`;
  const row = (name, heading, scale, entrants, goal) => ({
    name,
    trial: 'converse',
    params: { work: { turns: 0, ...workOf(scale) } },
    plan: { warmUpMs: 3000, rounds: 7 },
    entrants: { ...OURS, ...entrants, ...FLOOR },
    columns: [{ table: 'streams', heading, figure: 'cpuMs' }],
    goals: [goal],
  });
  const costs = (median) => [median(name, TOOLGATE, 'cpuMs'), median(tenfold, TOOLGATE, 'cpuMs') / 10];
  return [
    row(name, heading, 1, peers, timesLess({ work: heading, times: 2, row: name, ours: TOOLGATE, peers })),
    row(
      tenfold,
      tenfoldHeading,
      10,
      only(STREAMED, SDK),
      flat({ work: `${tenfoldHeading}: a tenth of it`, unit: 'ms', costs }),
    ),
  ];
}

const input = (extraTool) => (scale) => ({ extraTool, inputBytes: 100_000 * scale });

export const STREAM_ROWS = [
  ...rowPair('text', ['2,000 text deltas', '20,000 text deltas'], (scale) => ({
    answerDeltas: 2000 * scale,
  })),
  ...rowPair('input', ['100 KB input, one text', '1 MB input, one text'], input('document')),
  ...rowPair(
    'lines',
    ['100 KB input, order lines', '1 MB input, order lines'],
    input('order'),
    only(STREAMED, SDK, SDK_THREADS),
  ),
];
