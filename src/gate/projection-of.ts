import { dueTime } from '../journal/due-time';
import type { JournalEvent } from '../journal/journal-event';
import type { ApprovalState, RunState } from '../journal/run-state';
import { approvalView, unknownViews } from '../journal/views';
import type { Projection } from '../store/store';

export interface Lease {
  readonly owner: string;
  readonly leaseMs: number;
}

/** What the store should index once `events`, already folded into `state`, are appended by the holder of `lease`. */
export function projectionOf(
  state: RunState,
  events: readonly JournalEvent[],
  lease: Lease,
  now: number,
): Projection {
  const changesUnknown = events.some(
    (event) =>
      event.type === 'call_reconciled' || (event.type === 'call_settled' && event.outcome === 'unknown'),
  );
  const due = dueOf(state, lease, now);
  return {
    runner: state.runner,
    due,
    finished: due === 'never' && state.unsettled === 0 && state.unknown.length === 0,
    // As journaled: the store itself leaves out what has expired since.
    approvals: approvalsTouched(state, events).map((approval) => approvalView(state, approval, -Infinity)),
    ...(changesUnknown && { unknown: unknownViews(state) }),
  };
}

function dueOf(state: RunState, lease: Lease, now: number): Projection['due'] {
  if (state.owner !== undefined) return state.owner === lease.owner ? lease : 'keep';
  const at = dueTime(state, now);
  return at === undefined ? 'never' : { at };
}

export function approvalsTouched(state: RunState, events: readonly JournalEvent[]): ApprovalState[] {
  if (state.approvals.size === 0) return [];
  const touched = events.flatMap((event) => {
    if (event.type === 'voted' || event.type === 'approval_opened')
      return state.approvals.get(event.approvalId) ?? [];
    if (event.type === 'call_settled' || event.type === 'call_reconciled')
      return state.calls.get(event.callId)?.approvals ?? [];
    return [];
  });
  return [...new Set(touched)];
}
