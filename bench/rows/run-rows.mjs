import {
  FLOOR,
  FLOOR_THREADED,
  only,
  OURS,
  OURS_STORED,
  OURS_THREADED,
  OURS_WATCHED,
  SDK,
  SDK_THREADS,
  STREAMED,
  TOOLGATE,
  TOOLGATE_THREADS,
  UNSTREAMED,
} from './entrants.mjs';
import { flat, timesLess } from './goals.mjs';

const cpuRow = (name, heading, work, entrants, goals) => ({
  name,
  trial: 'converse',
  params: { work },
  plan: { rounds: 15 },
  entrants,
  columns: [{ table: 'runs', heading, figure: 'cpuMs' }],
  goals,
});

const everyone = { ...OURS, ...OURS_STORED, ...OURS_WATCHED, ...STREAMED, ...UNSTREAMED, ...FLOOR };

function streamedGoals(row, title) {
  return [
    timesLess({ work: `${title} run, streamed`, times: 3, row, ours: TOOLGATE, peers: STREAMED }),
    timesLess({
      work: `${title} run, streamed, against unstreamed peers`,
      times: 1,
      row,
      ours: TOOLGATE,
      peers: UNSTREAMED,
    }),
  ];
}

const long = (turns) => ({ turns, calls: 1, resultBytes: 4000 });
const threadedSdk = only(STREAMED, SDK_THREADS);
const threaded = {
  ...OURS_THREADED,
  ...threadedSdk,
  ...only(UNSTREAMED, `${SDK_THREADS}, unstreamed`),
  ...FLOOR_THREADED,
};
const onThreads = (row, turns) =>
  timesLess({ work: `${turns} turns, threads`, times: 3, row, ours: TOOLGATE_THREADS, peers: threadedSdk });

export const RUN_ROWS = [
  cpuRow('short', 'Short', {}, everyone, streamedGoals('short', 'Short')),
  cpuRow('wide', 'Wide', { tools: 100 }, everyone, streamedGoals('wide', 'Wide')),
  cpuRow(
    'long',
    '50 turns',
    long(50),
    {
      ...OURS,
      ...STREAMED,
      ...only(UNSTREAMED, `${SDK}, unstreamed`),
      'Vercel ai, threads': { runner: 'vercel-ai', threads: true },
      ...FLOOR,
      ...threaded,
    },
    [
      timesLess({
        work: '50 turns, no threads',
        times: 1.5,
        row: 'long',
        ours: TOOLGATE,
        peers: only(STREAMED, SDK),
      }),
      onThreads('long', 50),
    ],
  ),
  cpuRow('long-x10', '500 turns', long(500), threaded, [
    onThreads('long-x10', 500),
    flat({
      work: '500 turns, threads: one turn',
      unit: 'ms',
      costs: (median) => [
        median('long', TOOLGATE_THREADS, 'cpuMs') / 51,
        median('long-x10', TOOLGATE_THREADS, 'cpuMs') / 501,
      ],
    }),
  ]),
];
