import { fork } from 'node:child_process';
import { once } from 'node:events';

/** All of an entrant's environment, so no key, URL or tracing switch can reach it. */
const ENVIRONMENT = { NODE_ENV: 'production' };

/** One library with one set-up, in a process of its own. */
export class Entrant {
  #child;
  #exit;

  constructor(label) {
    this.label = label;
    this.#child = fork(new URL('entrant-process.mjs', import.meta.url), {
      env: ENVIRONMENT,
      execArgv: ['--expose-gc'],
    });
    this.#exit = once(this.#child, 'exit');
  }

  async ask(command, argument) {
    this.#child.send([command, argument]);
    const failure = this.#exit.then(() => Promise.reject(new Error(`"${this.label}" failed in ${command}.`)));
    return (await Promise.race([once(this.#child, 'message'), failure]))[0];
  }

  async close() {
    if (this.#child.connected) this.#child.disconnect();
    await this.#exit;
  }
}
