import { stage } from '../work/stage.mjs';

const { requires = [], ...params } = JSON.parse(process.argv[2]);
const { settings, checkedRun } = stage(params);

async function timed(work) {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

const [, requiredMs] = await timed(async () => {
  for (const name of requires) await import(name);
});
const [, importMs] = await timed(() => requires.length > 0 && import(params.runner));
// For a peer this imports the library. For toolgate, only the benchmark's own files are left.
const [{ create }, restMs] = await timed(() => import(`../runners/${params.runner}.mjs`));
const [converse, createMs] = await timed(() => create(settings));
const [, runMs] = await timed(() => checkedRun(converse));

const readyMs = requiredMs + importMs + restMs + createMs;
const own = requires.length > 0 && { ownMs: importMs + createMs };
console.log(JSON.stringify({ ...own, readyMs, answeredMs: readyMs + runMs }));
