import { askPolicy } from '../gate/ask-policy';
import { Refusal } from '../gate/attempt';
import { attemptWrite } from '../gate/judge-write';
import { settled } from '../gate/settlement';
import { voteEvents } from '../gate/vote';
import type { NewEvent } from '../journal/journal-event';
import { openApprovals, type ApprovalState } from '../journal/run-state';
import { approvalView } from '../journal/views';
import type { Session } from './session';

/**
 * Asks the first open approval that belongs at a terminal. True if it is now decided.
 * The run rests in the store meanwhile, so quitting at the prompt loses nothing.
 */
export async function answerPrompt(session: Session): Promise<boolean> {
  const { journal } = session;
  const { state } = journal;
  const approval = state.status === 'awaiting_approval' && openApprovals(state).find(({ prompt }) => prompt);
  const events = approval && (await decide(session, approval));
  if (!events) return false;
  await journal.update(({ approvals }) => (approvals.get(approval.id)?.status === 'pending' ? events : []));
  return true;
}

async function decide(session: Session, approval: ApprovalState): Promise<NewEvent[] | undefined> {
  const { journal, gate, signal } = session;
  const { call, proposal, requester } = approval;
  session.offered = (await gate.setups.load(journal.state.setup)).offered;
  const attempt = attemptWrite(session, call);
  if (attempt instanceof Refusal) return [settled(call.id, attempt.settlement)];
  const ruling = await askPolicy(attempt, proposal.stored);
  if (ruling?.kind !== 'ask' || !ruling.prompt) return undefined;
  const approved = await ruling.prompt(approvalView(journal.state, approval, journal.now()), signal);
  if (approved === undefined) return undefined;
  return voteEvents(approval, { by: requester, decision: approved ? 'approve' : 'reject' }, journal.now());
}
