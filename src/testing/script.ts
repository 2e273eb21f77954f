import {
  spellOut,
  type FullReply,
  type ReplyStyle,
  type ScriptedError,
  type ScriptedStep,
  type StepFunction,
} from './step';
import type { ScriptedRequest } from './wire';

/** The script has no step left for a request. */
export class UnexpectedRequest extends Error {}

/** Hands out a script's steps in order. */
export class Script {
  #used = 0;

  constructor(
    private readonly steps: readonly ScriptedStep[] | StepFunction,
    private readonly style: ReplyStyle,
  ) {
    if (typeof steps !== 'function' && !Array.isArray(steps)) {
      throw new TypeError('scriptedClaude takes a list of steps, or one function of the request.');
    }
  }

  /** How many requests it is known to expect. */
  get length(): number {
    return typeof this.steps === 'function' ? 0 : this.steps.length;
  }

  /** Says which steps are still unused, if any are. */
  get leftOver(): string | undefined {
    if (typeof this.steps === 'function' || this.#used >= this.length) return undefined;
    const next = this.#used + 1;
    const which = next === this.length ? `Step ${next} was` : `Steps ${next} to ${this.length} were`;
    return `${which} never requested. Step ${next} is ${preview(this.steps[this.#used])}`;
  }

  async next(request: ScriptedRequest): Promise<FullReply | ScriptedError> {
    const { steps } = this;
    if (typeof steps !== 'function' && this.#used >= steps.length) {
      throw new UnexpectedRequest(
        `the script has no step ${this.#used + 1}. The last message was ${preview(request.messages.at(-1))}`,
      );
    }
    const step = typeof steps === 'function' ? steps : steps[this.#used++];
    return spellOut(typeof step === 'function' ? await step(request) : step, this.style);
  }
}

function preview(value: unknown): string {
  const text = typeof value === 'function' ? 'a function' : String(JSON.stringify(value));
  return text.length > 300 ? `${text.slice(0, 300).toWellFormed()}…` : text;
}
