import { RunAccessError, RunFailedError } from '../domain/errors';
import { LONGEST_TIMER_MS } from '../domain/longest-timer';
import type { Run } from '../domain/run';
import { LeaseLost, type Journal } from '../gate/journal';
import { emitResult } from '../gate/settle-batch';
import { traceRun } from '../gate/spans';
import { openApprovals, type RunState } from '../journal/run-state';
import { approvalView, runView } from '../journal/views';
import { announce } from './announce';
import { loop } from './loop';
import type { Session } from './session';

/** A worker gives up on a run after this many failures or crashes in a row. `resume` still carries it on. */
export const MAX_SETBACKS = 8;
const FIRST_RETRY_MS = 1000;

/** Works a run that the session has claimed until it rests, or until someone else takes it over. */
export function workShift(session: Session): Promise<void> {
  return traceRun(session.journal, session.gate.model, async () => {
    const { journal, emit } = session;
    const knownApprovals = [...journal.state.approvals.keys()];
    for (const { id } of journal.state.settledAtRest) emitResult(session, id);
    const heartbeat = keepLease(journal);
    try {
      const rest = await loop(session);
      journal.stage({ type: 'rested', ...rest });
      await journal.flush();
    } catch (error) {
      if (error instanceof LeaseLost) return;
      if (error instanceof RunAccessError) throw error;
      throw await fail(session, error);
    } finally {
      clearInterval(heartbeat);
    }
    const { state } = journal;
    for (const approval of openApprovals(state)) {
      if (knownApprovals.includes(approval.id)) continue;
      emit?.({ type: 'approval', runId: state.id, approval: approvalView(state, approval, journal.now()) });
    }
    if (state.status === 'awaiting_approval') await announce(session);
  });
}

function keepLease({ home, state, lease }: Journal): NodeJS.Timeout | undefined {
  const { store } = home;
  if (!store) return undefined;
  // A missed renewal needs no handling here: if the run is lost, its next append says so.
  const renew = (): void => void store.renew(state.id, lease.owner, lease.leaseMs).catch(() => undefined);
  return setInterval(renew, Math.min(lease.leaseMs / 3, LONGEST_TIMER_MS)).unref();
}

async function fail({ journal, retries }: Session, cause: unknown): Promise<RunFailedError> {
  try {
    if (journal.isInDoubt) await journal.refresh();
    if (journal.isMine) {
      const { setbacks } = journal.state;
      const willRetry = retries && setbacks + 1 < MAX_SETBACKS && !isRefusedForGood(cause);
      const retryAt = journal.now() + FIRST_RETRY_MS * 2 ** setbacks;
      journal.stage({ type: 'rested', status: 'failed', stopReason: 'error', ...(willRetry && { retryAt }) });
      await journal.flush();
    }
  } catch {
    // The store is down too. The lease runs out, and then the run can be taken up again.
  }
  return runFailed(journal.state, journal.now(), cause);
}

export function runFailed(state: RunState, now: number, cause: unknown): RunFailedError {
  const run: Run = { ...runView(state, now), status: 'failed', stopReason: 'error', pending: [] };
  return new RunFailedError(run, cause);
}

function isRefusedForGood(error: unknown): boolean {
  const status = (error as { status?: unknown } | null | undefined)?.status;
  return status === 400 || status === 413;
}
