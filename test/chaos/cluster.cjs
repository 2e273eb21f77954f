const { setTimeout } = require('node:timers/promises');
const { startReplica } = require('../durability/start-replica.cjs');

const REFUSALS = ['RunConflictError', 'RunAccessError', 'ToolConfigError'];
const KILL_POINTS = [
  'before the effect',
  'after the effect',
  'after write_started',
  'after voted',
  'after claimed',
];
const FREEZE_POINTS = ['before write_started', 'before the effect', 'after the effect'];
const ERROR_POINTS = ['write_started', 'call_settled', 'voted', 'claimed'].flatMap((event) => [
  `before ${event}`,
  `after ${event}`,
]);

/** Workers that also serve requests, each replaced when it dies. */
class Cluster {
  harm = { kills: 0, freezes: 0, 'dropped connections': 0, 'injected store errors': 0, crashes: 0 };
  #ready = new Set();
  #frozen = new Set();
  #all = new Set();
  #isStopping = false;

  constructor(size, options, random) {
    this.options = options;
    this.random = random;
    for (let count = 0; count < size; count++) void this.#keepAlive();
    setInterval(() => this.#thaw(), options.leaseMs * 3).unref();
  }

  /** Calls a random worker, and another after each failure, as a client with retries would. */
  async ask(method, ...args) {
    for (const deadline = performance.now() + 60_000; ; await setTimeout(50)) {
      try {
        return await this.#any().call(method, ...args);
      } catch (error) {
        if (REFUSALS.includes(error.name) || performance.now() > deadline) throw error;
      }
    }
  }

  /** Kills a worker now or at its next delicate point, freezes it there for up to three leases, or fails its next write. */
  async strike() {
    if (this.#ready.size < 2) return;
    const { pick } = this.random;
    const replica = this.#any();
    const trap = pick([
      undefined,
      { at: pick(KILL_POINTS), signal: 'SIGKILL' },
      { at: pick(FREEZE_POINTS), signal: 'SIGSTOP' },
      { at: pick(ERROR_POINTS), error: 'The connection was lost.' },
    ]);
    if (!trap) return replica.kill();
    const { sprung } = await replica.trap(trap).catch(() => ({}));
    if (trap.error) void sprung?.then(() => this.harm['injected store errors']++);
    if (trap.signal === 'SIGSTOP') void sprung?.then(() => this.#noteFrozen(replica));
  }

  async stop() {
    this.#isStopping = true;
    await Promise.all([...this.#all].map((replica) => replica.kill()));
  }

  #noteFrozen(replica) {
    this.harm.freezes++;
    if (this.#ready.delete(replica)) this.#frozen.add(replica);
  }

  #thaw() {
    for (const replica of this.#all) {
      replica.wake();
      if (this.#frozen.delete(replica)) this.#ready.add(replica);
    }
  }

  #any() {
    if (this.#ready.size === 0) throw new Error('No worker is up.');
    return this.random.pick([...this.#ready]);
  }

  async #keepAlive() {
    while (!this.#isStopping) {
      const replica = startReplica(this.options);
      this.#all.add(replica);
      await replica.call('startWorker', { pollMs: 200 }).then(
        () => this.#ready.add(replica),
        () => {},
      );
      const end = await replica.ended;
      this.#ready.delete(replica);
      this.#all.delete(replica);
      if (!this.#isStopping) this.harm[end === 'SIGKILL' ? 'kills' : 'crashes']++;
    }
  }
}

module.exports = { Cluster };
