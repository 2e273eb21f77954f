import { repeat } from '../harness/repeat.mjs';
import { audit } from '../work/audit.mjs';
import { createRunner, stage } from '../work/stage.mjs';

/** Whole runs, one after another. */
export async function prepare(params) {
  await audit(params);
  const { settings, checkedRun } = stage(params);
  const converse = await createRunner(settings);
  const runFor = (ms) => repeat(() => checkedRun(converse), ms);
  // While the others have their turns, V8 collects an idle process's garbage and drops some of its compiled code.
  return { warmUp: runFor, round: (ms) => runFor(ms).then(() => runFor(ms)) };
}
