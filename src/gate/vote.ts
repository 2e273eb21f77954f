import { hasAnyRole, type Actor } from '../domain/actor';
import type { Vote } from '../domain/approval';
import { RunAccessError, RunConflictError } from '../domain/errors';
import type { NewEvent } from '../journal/journal-event';
import { quorumOf, type ApprovalState, type RunState } from '../journal/run-state';
import { statusAt } from '../journal/views';
import { rejected, settled } from './settlement';

export function noSuchApproval(): RunAccessError {
  return new RunAccessError(
    "There is no such approval under this runner's `name` and in this person's `tenant`.",
  );
}

/** Only someone who has the approval's id and is in its tenant learns why they may not decide it. */
export function approvalFor(state: RunState, approvalId: string, by: Actor): ApprovalState {
  const approval = state.approvals.get(approvalId);
  if (!approval || by.tenant !== approval.requester.tenant) throw noSuchApproval();
  const objection = objectionTo(by, approval);
  if (objection) throw new RunAccessError(objection);
  return approval;
}

function objectionTo(by: Actor, { requester, requires }: ApprovalState): string | undefined {
  const isRequester = by.id === requester.id;
  if (requires.kind === 'confirm')
    return isRequester ? undefined : 'Only its requester may decide a confirmation.';
  const role = JSON.stringify(requires.role);
  if (isRequester)
    return `A requester may not decide their own escalation. It needs someone else with the role ${role}.`;
  return hasAnyRole(by, [requires.role])
    ? undefined
    : `This approval needs the role ${role}, spelt exactly so, in \`by.roles\`.`;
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
  const wasGranted = approval.votes.length >= quorumOf(approval.requires);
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
