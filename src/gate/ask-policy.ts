import type { Class } from '../domain/class';
import type { Json } from '../domain/json';
import { Verdict, type Ruling } from '../domain/verdict';
import type { Attempt } from './attempt';
import { INTERRUPTED, TIMED_OUT, within } from './deadline';
import { isPolicyClass, type PolicyCall, type PolicyObject } from './policy';

/** Undefined when the policy threw, hung or gave something else, which is logged, or the shift was interrupted. */
export async function askPolicy(attempt: Attempt, stored: Json): Promise<Ruling | undefined> {
  const { gate, signal } = attempt.shift;
  try {
    const verdict = await within(gate.limits.toolTimeoutMs, decide(attempt, stored), signal);
    if (verdict === INTERRUPTED) return undefined;
    if (verdict === TIMED_OUT)
      throw new Error(`The policy gave no verdict within ${gate.limits.toolTimeoutMs} ms.`);
    const ruling = Verdict.rulingOf(verdict);
    if (ruling) return ruling;
    const kind = typeof verdict === 'function' ? 'a function' : verdict === null ? 'null' : typeof verdict;
    throw new Error(
      `The policy returned ${kind}. Return Verdict.allow(), Verdict.deny(reason), Verdict.confirm() or Verdict.escalate({ role }) on every path.`,
    );
  } catch (error) {
    attempt.hide('was denied, because its policy failed', error);
    return undefined;
  }
}

async function decide({ shift, tool, context }: Attempt, stored: Json): Promise<unknown> {
  const { policy, resolver } = shift.gate;
  if (!policy) throw new Error('This call was a write when it was proposed, and the runner has no policy.');
  const call = {
    tool: tool.name,
    input: tool.input.restore(stored),
    actor: context.actor,
    runId: context.runId,
    untrustedSources: [...shift.journal.state.untrusted],
    is: (toolClass: Class, method: string): boolean =>
      method === tool.method &&
      (toolClass === tool.toolClass || tool.toolClass.prototype instanceof toolClass),
  } as unknown as PolicyCall;
  if (isPolicyClass(policy)) return ((await resolver.resolve(policy, context)) as PolicyObject).decide(call);
  return typeof policy === 'function' ? policy(call) : policy.decide(call);
}
