import assert from 'node:assert/strict';
import { Verdict } from 'toolgate';
import { runnerOf } from '../runners/toolgate.mjs';
import { ACTOR } from './toolgate-options.mjs';
import { QUESTION } from './tools.mjs';

/** A runner whose writes wait for a manager, and `pause`, which brings a new run that far. */
export function gatedRunner(settings, store) {
  const runner = runnerOf(settings, {
    name: 'bench',
    store,
    policy: () => Verdict.escalate({ role: 'manager' }),
  });
  async function pause() {
    const run = await runner.run({ input: QUESTION, actor: ACTOR });
    assert.equal(run.pending.length, 1);
    return run;
  }
  return { runner, pause };
}
