import type { Outcome } from '../domain/call';
import type { ResultContent } from '../domain/message';
import type { NewEvent } from '../journal/journal-event';
import type { CallState } from '../journal/run-state';

/** What came of a call, and what the model is told. */
export interface Settlement {
  readonly outcome: Exclude<Outcome, 'pending'>;
  readonly content: ResultContent;
  readonly untrusted?: true;
}

export function settled(callId: string, settlement: Settlement): NewEvent {
  return { type: 'call_settled', callId, ...settlement };
}

export function told(outcome: Settlement['outcome'], text: string): Settlement {
  return { outcome, content: text.toWellFormed() };
}

const DO_NOT_RETRY = 'Do not retry it or try another way to the same end; tell the user.';

export function denied(reason: string): Settlement {
  return told('denied', `Not run: this call was denied. ${sentence(reason)}${DO_NOT_RETRY}`);
}

export function rejected(reason: string | undefined): Settlement {
  const given = reason === undefined ? '' : `Their reason: ${JSON.stringify(reason)}. `;
  return told('denied', `Not run: the person who was asked rejected this call. ${given}${DO_NOT_RETRY}`);
}

export function invalid(problems: readonly string[], expressible: boolean): Settlement {
  const advice = expressible ? 'Correct the input and call again.' : NEEDS_NEW_CONVERSATION;
  return told(
    'invalid',
    `Not run: the input is invalid.\n${problems.map((problem) => `- ${problem}\n`).join('')}${advice}`,
  );
}

export function changed(expressible: boolean): Settlement {
  const advice = expressible ? 'If it is still wanted, propose it again.' : NEEDS_NEW_CONVERSATION;
  return told('withdrawn', `Not run: the tool was changed after this call was proposed. ${advice}`);
}

export function unknown(cause: string): Settlement {
  return told(
    'unknown',
    `Outcome unknown: ${cause} It may or may not have taken effect. Do not retry it. ` +
      'Tell the user that someone has to check; until then no other change can be made in this conversation.',
  );
}

export function reconciledNotice(call: CallState, outcome: 'succeeded' | 'failed', result = ''): string {
  const verdict = outcome === 'succeeded' ? 'did take effect' : 'did not take effect';
  return `[Notice from the application, not the user] The ${call.tool} call ${call.id} ${verdict}. ${result}`.trim();
}

/** For a call that is still pending when its turn is cut short. */
export function cutShort(call: CallState, unstarted: Settlement): NewEvent {
  return settled(call.id, call.start ? INTERRUPTED : unstarted);
}

function sentence(text: string): string {
  const trimmed = text.trim();
  return trimmed === '' ? '' : `${trimmed}${/[.!?]$/.test(trimmed) ? '' : '.'} `;
}

const NEEDS_NEW_CONVERSATION =
  "This conversation's definition of the tool can no longer express a valid call. Tell the user that this needs a new conversation.";

export const NO_SUCH_TOOL = told('invalid', 'Not run: there is no tool of this name.');
export const TOOL_REMOVED = told('withdrawn', 'Not run: this tool is no longer available.');
export const LACKS_ROLE = denied('This user may not use this tool.');
export const NO_VERDICT = denied('The approval policy gave no verdict.');
export const REJECTED_BEFORE = denied('A person has just rejected this same call.');
export const BARRED = denied(
  'An earlier change in this conversation has an unknown outcome, which must be checked first.',
);
export const EXPIRED = told(
  'expired',
  'Not run: the time for its approval ran out. Ask the user before proposing it again.',
);
export const SUPERSEDED = told(
  'withdrawn',
  'Not run: the user sent a new message first. Propose it again only if it is still wanted.',
);
export const ABORTED = told('withdrawn', 'Not carried out: the user stopped this turn.');
export const INTERRUPTED = unknown('the process was interrupted after this call had started.');
