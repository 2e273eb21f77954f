import assert from 'node:assert/strict';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { createRunner, stage } from '../work/stage.mjs';
import { QUESTION, SYSTEM } from '../work/tools.mjs';

const WRITE_PRICE = 1.25;
const READ_PRICE = 0.1;

/** A runner's real requests, billed by the scripted Claude's simulation of the cache, which starts empty. */
export function prepare({ systemRepeats, ...params }) {
  return {
    async round() {
      const { replies, answer, ledger, settings } = stage(params);
      const claude = scriptedClaude(
        replies.map(({ text, calls }) => [text, ...calls.map(({ name, input }) => toolCall(name, input))]),
        { thinking: false },
      );
      const converse = await createRunner({
        ...settings,
        fetch: claude.fetch,
        system: SYSTEM.repeat(systemRepeats),
      });
      assert.equal(await converse(QUESTION, () => {}), answer);
      claude.assertDone();
      ledger.settle();
      const { usage } = claude;
      return {
        tokens:
          usage.input_tokens +
          usage.cache_creation_input_tokens * WRITE_PRICE +
          usage.cache_read_input_tokens * READ_PRICE,
      };
    },
  };
}
