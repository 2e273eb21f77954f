import { hasAnyRole, type Actor } from '../domain/actor';
import type { Vote } from '../domain/approval';
import { RunAccessError, RunConflictError } from '../domain/errors';
import type { NewEvent } from '../journal/journal-event';
import { quorumOf, type ApprovalState, type RunState } from '../journal/run-state';
import { statusAt } from '../journal/views';
import { rejected, settled } from './settlement';

export function noSuchApproval(): RunAccessError {
  return new RunAccessError(
    'There is no such approval, or this person may not decide it. A confirmation is for its requester; ' +
      'an escalation is for someone else in the same tenant whose `roles` hold the role.',
  );
}

export function approvalFor(state: RunState, approvalId: string, by: Actor): ApprovalState {
  const approval = state.approvals.get(approvalId);
  if (!approval || !mayDecide(approval, by)) throw noSuchApproval();
  return approval;
}

function mayDecide({ requester, requires }: ApprovalState, by: Actor): boolean {
  if (by.tenant !== requester.tenant) return false;
  return requires.kind === 'confirm'
    ? by.id === requester.id
    : by.id !== requester.id && hasAnyRole(by, [requires.role]);
}

/** The events that record a vote: none for a repeat. Throws if it is opposed to what stands, or too late. */
export function voteEvents(
  approval: ApprovalState,
  { by, decision, reason }: Omit<Vote, 'at'>,
  now: number,
): NewEvent[] {
  const status = statusAt(approval, now);
  if (status === (decision === 'approve' ? 'approved' : 'rejected')) return [];
  const earlier = approval.votes.find((vote) => vote.by.id === by.id);
  const wasGranted = approval.closedAt !== undefined && approval.votes.length >= quorumOf(approval.requires);
  if (earlier?.decision === decision && status !== 'rejected' && (status === 'pending' || wasGranted))
    return [];
  if (status === 'expired') throw new RunConflictError('This approval has expired.');
  if (status !== 'pending') throw new RunConflictError(`This approval has already been ${status}.`);
  if (earlier) throw new RunConflictError('This person has already approved it, and a decision is final.');

  const voted: NewEvent = {
    type: 'voted',
    approvalId: approval.id,
    by,
    decision,
    ...(reason !== undefined && { reason }),
  };
  return decision === 'approve' ? [voted] : [voted, settled(approval.call.id, rejected(reason))];
}
