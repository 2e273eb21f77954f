import type { Invocation } from '../catalog/resolver';
import type { CallState, RunState } from '../journal/run-state';
import { askPolicy } from './ask-policy';
import { Attempt, Refusal } from './attempt';
import { INTERRUPTED, TIMED_OUT, within } from './deadline';
import type { Shift } from './gate';
import { proposeWrite } from './propose-write';
import { ABORTED, changed, denied, NO_VERDICT, REJECTED_BEFORE, told, type Settlement } from './settlement';
import { stillNeeded, type Need } from './still-needed';

export interface Cleared {
  readonly kind: 'cleared';
  readonly attempt: Attempt;
  readonly invocation: Invocation;
}

export type Judgement =
  | Cleared
  | { readonly kind: 'ask'; readonly need: Need }
  | { readonly kind: 'refused'; readonly settlement: Settlement };

/** Whether a write may run as of now: its tool, its input, the resolver's guards, then the policy. */
export async function judgeWrite(shift: Shift, call: CallState): Promise<Judgement> {
  const { journal, gate, signal } = shift;
  const attempt = attemptWrite(shift, call);
  if (attempt instanceof Refusal) return refused(attempt.settlement);
  if (!call.proposal && wasRejected(journal.state, call)) return refused(REJECTED_BEFORE);

  try {
    const proposed = await within(gate.limits.toolTimeoutMs, proposeWrite(attempt, call), signal);
    if (proposed === INTERRUPTED || proposed === TIMED_OUT) {
      attempt.cancel();
      return refused(
        proposed === TIMED_OUT ? told('failed', 'Not run: checking this call timed out.') : ABORTED,
      );
    }
    if (proposed instanceof Refusal) return refused(proposed.settlement);
    const { proposal, invocation } = proposed;
    if (!call.proposal)
      journal.stage({ type: 'write_proposed', callId: call.id, shape: attempt.tool.shape, ...proposal });

    const ruling = await askPolicy(attempt, proposal.stored);
    if (!ruling) return refused(NO_VERDICT);
    if (ruling.kind === 'deny') return refused(denied(ruling.reason));
    const need = stillNeeded(ruling, call, journal.state.untrusted.length > 0);
    if (need) return { kind: 'ask', need };
    // A copy that no guard, summary or policy has touched.
    return {
      kind: 'cleared',
      attempt,
      invocation: { ...invocation, input: attempt.tool.input.restore(proposal.stored) },
    };
  } catch (error) {
    return refused(attempt.failed(error));
  }
}

/** Refuses a write whose tool is gone, hidden, or no longer the one it was proposed for. */
export function attemptWrite(shift: Shift, call: CallState): Attempt | Refusal {
  const attempt = Attempt.at(shift, call.id, call.tool);
  if (attempt instanceof Refusal || (call.shape ?? attempt.tool.shape) === attempt.tool.shape) return attempt;
  return new Refusal(changed(attempt.isExpressible));
}

function refused(settlement: Settlement): Judgement {
  return { kind: 'refused', settlement };
}

function wasRejected({ rejected }: RunState, call: CallState): boolean {
  return rejected.some((other) => other.tool === call.tool && sameJson(other.input, call.input));
}

/** `isDeepStrictEqual` also compares prototypes, which differ between realms such as jest's. */
function sameJson(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const entries = Object.entries(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    entries.length === Object.keys(b).length &&
    entries.every(
      ([key, value]) => Object.hasOwn(b, key) && sameJson(value, (b as Record<string, unknown>)[key]),
    )
  );
}
