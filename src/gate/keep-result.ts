import { setTimeout as sleep } from 'node:timers/promises';
import { RunAccessError, RunConflictError } from '../domain/errors';
import type { NewEvent } from '../journal/journal-event';
import type { RunState } from '../journal/run-state';
import { Journal } from './journal';
import { reconciledNotice, settled, type Settlement } from './settlement';

const RETRY_DELAYS_MS = [25, 50, 100, 200, 400, 800, 1600, 3200, 5000, 5000, 5000, 5000, 5000];

/** Records a write's result that came late or met a failing store, whoever owns the run by now. Tries for about half a minute. */
export async function keepResult(
  { home, state, lease }: Journal,
  callId: string,
  settlement: Settlement,
): Promise<void> {
  for (let failures = 0; ; failures++) {
    try {
      const journal = await Journal.open(home, state.id);
      await journal.update((current) =>
        resultEvents(current, callId, settlement, current.owner === lease.owner),
      );
      return;
    } catch (error) {
      const delay = RETRY_DELAYS_MS[failures];
      if (delay === undefined || error instanceof RunAccessError || error instanceof RunConflictError)
        throw error;
      await sleep(delay);
    }
  }
}

function resultEvents(state: RunState, callId: string, settlement: Settlement, isOwner: boolean): NewEvent[] {
  const call = state.calls.get(callId);
  const { outcome } = settlement;
  if (!call || call.outcome === outcome) return [];
  if (call.outcome === 'pending' && isOwner) return [settled(callId, settlement)];
  // One attempt's failure says nothing about another attempt.
  if (outcome !== 'succeeded' && (outcome !== 'failed' || call.start?.attempts !== 1)) return [];
  if (call.outcome === 'pending') return [settled(callId, settlement)];
  return [
    { type: 'call_reconciled', callId, ...settlement, outcome, notice: reconciledNotice(call, outcome) },
  ];
}
