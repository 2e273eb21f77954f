import { setTimeout as sleep } from 'node:timers/promises';
import { repeat } from '../harness/repeat.mjs';
import { conversationOf } from '../work/conversation.mjs';
import { createRunner, stage } from '../work/stage.mjs';

/** One reply whose calls each take `generateMs` to arrive, and then `readMs[i]` to run. */
export async function prepare({ generateMs, readMs, ...params }) {
  const replies = conversationOf(params.work);
  const names = replies[0].calls.map(({ name }) => name);
  let paced = false;
  let started;
  const { settings, checkedRun } = stage(params, {
    replies,
    onCall: (name) => paced && sleep(readMs[names.indexOf(name)]),
    waitFor(turn, { type, index }) {
      if (!paced || turn > 0) return undefined;
      if (type === 'message_start') started = performance.now();
      // Block 0 is text. Each deadline counts from the start, so that late timers don't add up.
      const endsCall = type === 'content_block_stop' && index > 0;
      return endsCall && sleep(started + index * generateMs - performance.now());
    },
  });
  const converse = await createRunner(settings);
  return {
    warmUp: (ms) => repeat(() => checkedRun(converse), ms),
    round() {
      paced = true;
      return repeat(() => checkedRun(converse), 0);
    },
  };
}
