import assert from 'node:assert/strict';

/** Counts the calls that reach a handler, and holds each to one that Claude made. */
export class Ledger {
  count = 0;
  #expected;
  #onCall;

  constructor(replies, onCall) {
    const calls = replies.flatMap((reply) => reply.calls);
    this.callsARun = calls.length;
    this.#expected = new Set(calls.map(({ name, input }) => name + input.orderId));
    this.#onCall = onCall;
  }

  note(name, input) {
    // Runners catch what a handler throws, so a wrong call shows as a missing one.
    if (this.#expected.has(name + input.orderId)) this.count++;
    return this.#onCall?.(name, input);
  }

  /** Asserts that so many whole runs have been made since the last time. */
  settle(runs = 1) {
    assert.equal(this.count, runs * this.callsARun, 'calls that reached a handler');
    this.count = 0;
  }
}
