import assert from 'node:assert/strict';
import { heldBytes } from '../harness/held-bytes.mjs';
import { conversationOf } from '../work/conversation.mjs';
import { createRunner, stage } from '../work/stage.mjs';
import { QUESTION } from '../work/tools.mjs';

/** Runs that have made all their calls, and wait for the end of the last reply. */
export async function prepare({ runs, ...params }) {
  const replies = conversationOf(params.work);
  let hold;
  const { answer, ledger, settings } = stage(params, {
    replies,
    waitFor: (turn, { type }) => turn === replies.length - 1 && type === 'message_stop' && hold(),
  });
  const converse = await createRunner(settings);

  async function measure(count) {
    const before = await heldBytes();
    const releases = [];
    const answers = [];
    for (let run = 0; run < count; run++) {
      await new Promise((arrived, failed) => {
        hold = () => new Promise((release) => arrived(releases.push(release)));
        answers.push(converse(QUESTION, () => {}).catch(failed));
      });
    }
    const kilobytes = ((await heldBytes()) - before) / count / 1000;
    for (const release of releases) release();
    for (const text of await Promise.all(answers)) assert.equal(text, answer);
    ledger.settle(count);
    return { kilobytes };
  }
  return { warmUp: () => measure(runs / 20), round: () => measure(runs) };
}
