import { ToolConfigError } from '../domain/errors';
import { logHidden } from '../gate/failure-of';
import type { NewEvent } from '../journal/journal-event';
import type { RunState } from '../journal/run-state';
import type { Checked, InputSpec } from '../schema/input-spec';
import type { Engine } from './engine';
import type { Session } from './session';

export const MAX_CORRECTIONS = 2;

/** The spec for a stored run's answer, from the class that the caller supplies again. */
export async function outputOfRun(
  { catalog, setups }: Engine,
  state: RunState,
  given: unknown,
): Promise<InputSpec | undefined> {
  if (given === undefined) return setups.outputOf(state.setup);
  const output = catalog.output(given);
  const { setup } = await setups.load(state.setup);
  if (setup.output && output.canBeExpressedBy(setup.output)) return output;
  throw new ToolConfigError(
    "A run's `output` is fixed when it starts. Pass the class that run() was given, or start a new run.",
  );
}

/** Checks the last reply against the run's output class. Undefined when there is no class or no final reply. */
export async function checkAnswer(session: Session): Promise<Checked | undefined> {
  const { output, journal } = session;
  const { next, lastReply } = journal.state;
  if (!output || next !== 'done' || !lastReply) return undefined;
  if (lastReply.stopReason !== 'end_turn')
    return { ok: false, problems: ['The answer was cut off by a stop sequence.'] };
  if (session.answer?.text !== lastReply.answer) {
    session.answer = { text: lastReply.answer, checked: await check(session, output, lastReply.answer) };
  }
  return session.answer.checked;
}

async function check({ gate, journal }: Session, output: InputSpec, text: string): Promise<Checked> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { ok: false, problems: ['The answer must be one JSON object and nothing else.'] };
  }
  try {
    return await output.check(json);
  } catch (error) {
    const cause = logHidden(gate.logger, 'checking the typed answer failed', journal.state.id, error);
    return { ok: false, problems: [`The answer could not be checked because of ${cause}.`] };
  }
}

export function correction(problems: readonly string[]): NewEvent {
  const lines = [
    '[Notice from the application, not the user] The final answer is invalid.',
    ...problems.map((problem) => `- ${problem}`),
  ];
  return {
    type: 'message',
    messages: [{ role: 'user', content: `${lines.join('\n')}\nGive it again, corrected.`.toWellFormed() }],
  };
}
