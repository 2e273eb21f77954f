import type { CatalogTool } from '../catalog/catalog-tool';
import type { Invocation } from '../catalog/resolver';
import type { Json } from '../domain/json';
import type { Proposal } from '../journal/journal-event';
import type { CallState } from '../journal/run-state';
import { Refusal, type Attempt } from './attempt';
import { invalid } from './settlement';

const SLIPS = ['[object Object]', 'undefined', 'NaN'];
const warnedOf = new WeakSet<CatalogTool>();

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
  const proposal = { stored, ...input.show(stored), summary: summarize(attempt, stored) };
  warnOfSlip(attempt, proposal);
  return { proposal, invocation };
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

function warnOfSlip({ tool, shift }: Attempt, { summary, input }: Proposal): void {
  const slip = SLIPS.find((text) => summary.includes(text) && !JSON.stringify(input).includes(text));
  if (!slip || warnedOf.has(tool)) return;
  warnedOf.add(tool);
  shift.gate.logger.warn(
    `toolgate: the summary of ${tool.toolClass.name}.${tool.method} shows approvers "${slip}". It is given one object, ` +
      'the DTO or the @Args by name, as in summary: ({ days }) => `Book ${days} days`. Check its property names, and the optional ones.',
  );
}
