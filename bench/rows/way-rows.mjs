import { flat } from './goals.mjs';

const USUAL = 'Usual size';
const TENFOLD = 'Ten times it';
const refund = (turns) => ({ turns, extraTool: 'refund' });

/** toolgate against itself. Each of `lines` is `[title, unit, usual, tenfold]`, the last two as `[entrant, figure]`. */
function wayRow({ lines, ...row }) {
  return {
    ...row,
    columns: [],
    goals: lines.map(([work, unit, ...sizes]) =>
      flat({ work, unit, costs: (median) => sizes.map((size) => median(row.name, ...size)) }),
    ),
  };
}

const bySize = (title, unit, figure, prefix = '') => [
  title,
  unit,
  [prefix + USUAL, figure],
  [prefix + TENFOLD, figure],
];
const app = (scale, requestScoped) => ({
  requestScoped,
  providers: 50 * scale,
  threads: true,
  work: { turns: 3 * scale, tools: 10 * scale },
});
const WORKERS = { '1 worker': 1, '2 workers': 2, '4 workers': 4 };

export const WAY_ROWS = [
  wayRow({
    name: 'nest',
    trial: 'nest',
    entrants: {
      [`Singleton: ${USUAL}`]: app(1, false),
      [`Singleton: ${TENFOLD}`]: app(10, false),
      [`Request scope: ${USUAL}`]: app(1, true),
      [`Request scope: ${TENFOLD}`]: app(10, true),
    },
    lines: [
      bySize('Nest, singleton provider: CPU a call', 'ms', 'cpuMsACall', 'Singleton: '),
      bySize('Nest, request-scoped provider: CPU a call', 'ms', 'cpuMsACall', 'Request scope: '),
    ],
  }),
  wayRow({
    name: 'inbox',
    trial: 'inbox',
    params: { work: refund(0) },
    plan: { warmUpMs: 1000, rounds: 5 },
    entrants: { [USUAL]: { open: 200 }, [TENFOLD]: { open: 2000 } },
    lines: [
      bySize('Inbox API: a page of 50', 'ms', 'listMs'),
      bySize('Inbox API: one approval', 'ms', 'approveMs'),
    ],
  }),
  wayRow({
    name: 'postgres',
    trial: 'approve',
    needs: ['postgres'],
    params: { database: 'postgres' },
    entrants: { [USUAL]: { work: refund(3) }, [TENFOLD]: { work: refund(48) } },
    lines: [bySize('Postgres, pause, approve and resume: a reply', 'ms', 'msAReply')],
  }),
  wayRow({
    name: 'bullmq',
    trial: 'queue',
    needs: ['postgres', 'redis'],
    params: { work: refund(0), replyMs: 50, runs: 60 },
    plan: { rounds: 3 },
    entrants: Object.fromEntries(Object.entries(WORKERS).map(([label, workers]) => [label, { workers }])),
    lines: Object.keys(WORKERS).map((label) => [
      `BullMQ, ${label}: a run`,
      'ms',
      [label, 'usualMs'],
      [label, 'tenfoldMs'],
    ]),
  }),
];
