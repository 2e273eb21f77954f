import { copyJson } from '../domain/json';
import { INTERRUPTED, TIMED_OUT, within } from '../gate/deadline';
import { Journal } from '../gate/journal';
import { openApprovals } from '../journal/run-state';
import { approvalView } from '../journal/views';
import type { Session } from './session';

/** Tells the app's `onApproval` of stored approvals. It holds no lease, so a slow mail server blocks nobody else. */
export async function announce({ gate, journal, signal }: Session): Promise<void> {
  const { onApproval, logger, limits } = gate;
  if (!onApproval) return;
  const { state } = journal;
  for (const approval of openApprovals(state).filter(({ unannounced }) => unannounced)) {
    try {
      const copy = copyJson(approvalView(state, approval, journal.now()));
      const ended = await within(limits.toolTimeoutMs, Promise.resolve(onApproval(copy)), signal);
      if (ended === TIMED_OUT) throw new Error(`It did not return within ${limits.toolTimeoutMs} ms.`);
      if (ended === INTERRUPTED) return;
      // Through a journal of its own: a failure here must leave the session's as it is.
      const own = await Journal.open(gate, state.id);
      await own.update(() => [{ type: 'approval_announced', approvalId: approval.id }]);
    } catch (error) {
      logger.error(`toolgate: onApproval failed for ${approval.id}. A worker will call it again.`, error);
    }
  }
}
