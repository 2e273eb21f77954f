import assert from 'node:assert/strict';
import { conversationOf } from './conversation.mjs';
import { Ledger } from './ledger.mjs';
import { replayFetch } from './replay-fetch.mjs';
import { QUESTION, SYSTEM, toolsFor } from './tools.mjs';

/** A workload, ready for any runner: `settings` is what its `create` takes. */
export function stage(
  { work, stream = true, ...options },
  { replies = conversationOf(work), onCall, waitFor } = {},
) {
  const ledger = new Ledger(replies, onCall);
  const fetch = replayFetch(replies, { stream, waitFor });
  const settings = { ...options, stream, fetch, system: SYSTEM, tools: toolsFor(work, ledger) };
  const answer = replies.at(-1).text;
  const streamed = stream ? replies.reduce((sum, { text }) => sum + text.length, 0) : 0;

  /** One run that must make every call, stream all the text and give the answer. */
  async function checkedRun(converse) {
    let heard = 0;
    assert.equal(await converse(QUESTION, (text) => (heard += text.length)), answer);
    assert.equal(heard, streamed, 'characters streamed');
    ledger.settle();
  }
  return { replies, answer, ledger, settings, checkedRun };
}

export async function createRunner(settings) {
  const { create } = await import(`../runners/${settings.runner}.mjs`);
  return create(settings);
}
