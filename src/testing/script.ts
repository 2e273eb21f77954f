import { spellOut, type FullReply, type ScriptedError, type ScriptedStep, type StepFunction } from './step';
import type { ScriptedRequest } from './wire';

/** The test's own script failed, or had nothing to say. */
export class ScriptError extends Error {}

/** Hands out a script's steps in order. */
export class Script {
  #used = 0;

  constructor(private readonly steps: readonly ScriptedStep[] | StepFunction) {
    if (typeof steps !== 'function' && !Array.isArray(steps)) {
      throw new TypeError('scriptedClaude takes a list of steps, or one function of the request.');
    }
  }

  get unused(): readonly ScriptedStep[] {
    return typeof this.steps === 'function' ? [] : this.steps.slice(this.#used);
  }

  async next(request: ScriptedRequest): Promise<FullReply | ScriptedError> {
    const { steps } = this;
    if (typeof steps !== 'function' && this.#used >= steps.length) {
      throw new ScriptError(
        `was not expected: the script has only ${steps.length} step(s). Its last message is ${preview(request.messages.at(-1))}`,
      );
    }
    const step = typeof steps === 'function' ? steps : steps[this.#used++];
    try {
      return spellOut(typeof step === 'function' ? await step(request) : step);
    } catch (cause) {
      throw new ScriptError(`made the script throw: ${String(cause)}`, { cause });
    }
  }
}

export function preview(value: unknown): string {
  const text = typeof value === 'function' ? 'a function' : String(JSON.stringify(value));
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
