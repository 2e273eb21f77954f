import assert from 'node:assert/strict';
import { conversationOf } from './conversation.mjs';
import { createRunner, stage } from './stage.mjs';
import { QUESTION, SUPPLIER } from './tools.mjs';

/** Proves once, untimed, that a runner does the work that its row says. */
export async function audit(params) {
  const work = { ...params.work, turns: Math.min(params.work.turns ?? 3, 3) };
  await auditRequests({ ...params, work });
  if (params.runner !== 'floor') await auditValidation({ ...params, work });
}

async function auditRequests(params) {
  const heard = [];
  const requests = [];
  const onCall = (name, input) => void heard.push(JSON.parse(JSON.stringify({ name, input })));
  const { replies, settings, checkedRun } = stage(params, { onCall });
  const fetch = (url, init) => {
    requests.push(JSON.parse(init.body));
    return settings.fetch(url, init);
  };
  await checkedRun(await createRunner({ ...settings, fetch }));

  const calls = replies.flatMap((reply) => reply.calls);
  assert.deepEqual(heard, calls);
  assert.equal(requests.length, replies.length);
  assert.equal(requests[0].tools.length, settings.tools.length);
  requests.forEach(({ stream = false, thread, messages }, turn) => {
    assert.equal(stream, settings.stream);
    assert.equal(thread?.type, settings.threads ? (turn === 0 ? 'create' : 'continue') : undefined);
    assert.equal(messages.length, settings.threads ? 1 : 2 * turn + 1);
    const results = JSON.stringify(messages.at(-1)).split(SUPPLIER).length - 1;
    assert.equal(results, replies[turn - 1]?.calls.length ?? 0, 'results sent back');
  });
}

async function auditValidation(params) {
  const replies = conversationOf(params.work);
  const calls = replies.flatMap((reply) => reply.calls);
  for (const { input } of calls) input.orderId = 'not ten digits';
  const { ledger, settings, answer } = stage(params, { replies });
  const converse = await createRunner(settings);
  assert.equal(await converse(QUESTION, () => {}), answer);
  assert.equal(ledger.count, 0, 'invalid calls that reached a handler');
}
