import { createRunner, stage } from '../work/stage.mjs';

const { requires = [], ...params } = JSON.parse(process.argv[2]);
const { settings, checkedRun } = stage(params);

const started = performance.now();
for (const name of requires) await import(name);
const imported = performance.now();
const converse = await createRunner(settings);
const ready = performance.now();
await checkedRun(converse);
const answered = performance.now();

console.log(
  JSON.stringify({
    ...(requires.length > 0 && { ownMs: ready - imported }),
    readyMs: ready - started,
    answeredMs: answered - started,
  }),
);
