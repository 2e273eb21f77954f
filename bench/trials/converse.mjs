import { repeat } from '../harness/repeat.mjs';
import { audit } from '../work/audit.mjs';
import { createRunner, stage } from '../work/stage.mjs';

/** Whole runs, one after another. */
export async function prepare(params) {
  await audit(params);
  const { settings, checkedRun } = stage(params);
  const converse = await createRunner(settings);
  return { round: (ms) => repeat(() => checkedRun(converse), ms) };
}
