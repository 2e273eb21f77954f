import { figure } from '../report/numbers.mjs';
import {
  FLOOR,
  only,
  OURS,
  OURS_STORED,
  OURS_THREADED,
  SDK,
  SDK_THREADS,
  STREAMED,
  TOOLGATE,
  UNSTREAMED,
  variants,
} from './entrants.mjs';
import { flat, timesLess } from './goals.mjs';

const GENERATE_MS = 400;
const READ_MS = [1600, 1200, 800, 400];
const BOUND_MS = Math.max(...READ_MS.map((ms, index) => GENERATE_MS * (index + 1) + ms));

const eachPeer = only(STREAMED, SDK, 'Vercel ai', 'LangChain', 'OpenAI Agents');
const byDefault = only(STREAMED, SDK_THREADS, 'Vercel ai', 'LangChain', 'OpenAI Agents');
const caching = variants(eachPeer, 'caching on', { cache: true });
const billed = { row: 'billing', ours: TOOLGATE, of: 'tokens', unit: 'tokens' };

function atMost({ work, goal, limit, unit, of }) {
  return {
    work,
    goal,
    judge: (median) => ({
      ours: `${figure(of(median))} ${unit}`,
      against: '',
      result: '',
      met: of(median) <= limit,
    }),
  };
}

export const COST_ROWS = [
  {
    name: 'paced',
    trial: 'paced',
    params: { work: { turns: 1, calls: READ_MS.length }, generateMs: GENERATE_MS, readMs: READ_MS },
    plan: { warmUpMs: 300, rounds: 3, together: true },
    entrants: { ...OURS, ...eachPeer, [`${SDK}, runToolsEagerly`]: { runner: 'sdk-runner', eager: true } },
    columns: [{ table: 'costs', heading: 'Paced reply, ms', figure: 'wallMs' }],
    goals: [
      {
        work: 'Paced reply with slow reads',
        goal: 'within 2%',
        judge(median) {
          const ours = median('paced', TOOLGATE, 'wallMs');
          const over = (ours / BOUND_MS - 1) * 100;
          return {
            ours: `${figure(ours)} ms`,
            against: `${figure(BOUND_MS)} ms (the bound)`,
            result: `${over.toFixed(1)}% over`,
            met: over <= 2,
          };
        },
      },
    ],
  },
  {
    name: 'billing',
    trial: 'billing',
    // About 5,000 tokens of tools and system, and 1,000 more with each of 20 requests.
    params: { work: { turns: 19, calls: 1, resultBytes: 3500 }, systemRepeats: 130 },
    plan: { warmUpMs: 0, rounds: 1, together: true },
    entrants: { ...OURS, ...byDefault, ...caching },
    columns: [{ table: 'costs', heading: 'Billed input tokens (simulated)', figure: 'tokens' }],
    goals: [
      timesLess({
        work: 'Billed input, against defaults (simulated)',
        times: 5,
        peers: byDefault,
        ...billed,
      }),
      timesLess({
        work: 'Billed input, against caching on (simulated)',
        times: 1,
        peers: caching,
        ...billed,
      }),
    ],
  },
  {
    name: 'memory',
    trial: 'in-flight',
    params: { work: {}, runs: 1000 },
    plan: { rounds: 1, together: true },
    entrants: {
      ...OURS,
      ...OURS_THREADED,
      ...OURS_STORED,
      ...STREAMED,
      ...only(UNSTREAMED, `${SDK}, unstreamed`),
      ...FLOOR,
    },
    columns: [{ table: 'costs', heading: 'KB a run in flight', figure: 'kilobytes' }],
    goals: [
      timesLess({
        work: 'Memory a run, 1,000 in flight',
        times: 2,
        row: 'memory',
        ours: TOOLGATE,
        peers: STREAMED,
        of: 'kilobytes',
        unit: 'KB',
      }),
    ],
  },
  {
    name: 'waiting',
    trial: 'waiting',
    params: { work: { extraTool: 'refund' }, runs: 500 },
    plan: { rounds: 5 },
    entrants: { 'toolgate, sqliteStore': {} },
    columns: [],
    goals: [
      atMost({
        work: 'Memory a run that waits in SQLite',
        goal: 'none (≤ 0.2 KB, the noise)',
        limit: 0.2,
        unit: 'KB',
        of: (median) => median('waiting', 'toolgate, sqliteStore', 'kilobytes'),
      }),
    ],
  },
  {
    name: 'check',
    trial: 'check-input',
    plan: { warmUpMs: 1500, roundMs: 200 },
    params: { otherClasses: 0 },
    entrants: {
      [TOOLGATE]: { checker: 'toolgate' },
      'toolgate, 1,000 classes': { checker: 'toolgate', otherClasses: 1000 },
      'class-validator': { checker: 'stock' },
      'class-validator, 1,000 classes': { checker: 'stock', otherClasses: 1000 },
      zod: { checker: 'zod' },
    },
    columns: [{ table: 'check', heading: 'CPU µs a check', figure: 'cpuMicros' }],
    goals: [
      timesLess({
        work: 'Checking a nested input',
        times: 5,
        row: 'check',
        ours: TOOLGATE,
        peers: { 'class-validator': {} },
        of: 'cpuMicros',
        unit: 'µs',
      }),
      flat({
        work: 'The same, 1,000 classes registered',
        unit: 'µs',
        costs: (median) =>
          [TOOLGATE, 'toolgate, 1,000 classes'].map((label) => median('check', label, 'cpuMicros')),
      }),
    ],
  },
  {
    name: 'sqlite',
    trial: 'approve',
    params: { work: { turns: 0, extraTool: 'refund' } },
    entrants: {
      'toolgate, sqliteStore': {},
      'LangGraph, sync': { trial: 'approve-langgraph', durability: 'sync' },
      'LangGraph, exit': { trial: 'approve-langgraph', durability: 'exit' },
    },
    columns: [
      { table: 'sqlite', heading: 'Runs a second', figure: 'perSecond' },
      { table: 'sqlite', heading: 'CPU ms a run', figure: 'cpuMs' },
    ],
    goals: [
      {
        work: 'Pause, approve and resume on SQLite',
        goal: '2× the rate',
        judge(median) {
          const [ours, theirs] = ['toolgate, sqliteStore', 'LangGraph, sync'].map((label) =>
            median('sqlite', label, 'perSecond'),
          );
          return {
            ours: `${figure(ours)}/s`,
            against: `${figure(theirs)}/s (LangGraph, sync)`,
            result: `${(ours / theirs).toFixed(2)}× the rate`,
            met: ours >= 2 * theirs,
          };
        },
      },
    ],
  },
  {
    name: 'start-up',
    trial: 'start-up',
    params: { work: { tools: 100 } },
    plan: { warmUpMs: 1, rounds: 15 },
    entrants: {
      [TOOLGATE]: {
        runner: 'toolgate',
        requires: ['@anthropic-ai/sdk', 'reflect-metadata', 'class-transformer', 'class-validator', 'typedi'],
      },
      ...eachPeer,
    },
    columns: [
      { table: 'start-up', heading: 'Ready, ms', figure: 'readyMs' },
      { table: 'start-up', heading: 'First run done, ms', figure: 'answeredMs' },
    ],
    goals: [
      atMost({
        work: 'Start-up with 100 tools, over the required imports',
        goal: '≤ 50 ms',
        limit: 50,
        unit: 'ms',
        of: (median) => median('start-up', TOOLGATE, 'ownMs'),
      }),
    ],
  },
];
