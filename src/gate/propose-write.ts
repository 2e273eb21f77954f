import type { Invocation } from '../catalog/resolver';
import type { Json } from '../domain/json';
import type { Proposal } from '../journal/journal-event';
import type { CallState } from '../journal/run-state';
import { Refusal, type Attempt } from './attempt';
import { invalid } from './settlement';

export interface Proposed {
  readonly proposal: Proposal;
  readonly invocation: Invocation;
}

/** Fixes a write's input the first time, and after that checks that the fixed input is still acceptable. */
export async function proposeWrite(attempt: Attempt, call: CallState): Promise<Proposed | Refusal> {
  const { input } = attempt.tool;
  if (call.proposal) {
    const value = input.restore(call.proposal.stored);
    const problems = await input.recheck(value);
    if (problems.length > 0) return new Refusal(invalid(problems, true));
    const invocation = await attempt.admit(value, true);
    return invocation instanceof Refusal ? invocation : { proposal: call.proposal, invocation };
  }
  const invocation = await attempt.accept(call.input, true);
  if (invocation instanceof Refusal) return invocation;
  const stored = input.store(invocation.input);
  return { proposal: { stored, ...input.show(stored), summary: summarize(attempt, stored) }, invocation };
}

/** The approver sees every value anyway, so a broken summary costs only the sentence. */
function summarize(attempt: Attempt, stored: Json): string {
  const { write, input, name } = attempt.tool;
  if (!write?.summary) return name;
  try {
    const summary: unknown = write.summary(input.restore(stored));
    if (typeof summary === 'string') return summary.trim() || name;
    Promise.resolve(summary).catch(() => undefined);
    throw new Error('A summary must return a string, not a promise or another value.');
  } catch (error) {
    attempt.hide('has a summary that failed', error);
    return name;
  }
}
