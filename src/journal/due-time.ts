import { openApprovalOf, openApprovals, pendingCalls, type RunState } from './run-state';

/** When a run that nobody owns next needs a worker, if ever. */
export function dueTime(state: RunState, now: number): number | undefined {
  switch (state.status) {
    case 'running':
      return now;
    case 'failed':
      return state.retryAt;
    case 'awaiting_approval': {
      const [head] = pendingCalls(state);
      if (!head || !openApprovalOf(head)) return now;
      return openApprovals(state).reduce(
        (soonest, { expiresAt, unannounced }) =>
          Math.min(soonest, expiresAt, unannounced ? (state.retryAt ?? now) : Infinity),
        Infinity,
      );
    }
    default:
      return undefined;
  }
}
