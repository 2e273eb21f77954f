import { totalTokens } from '../domain/usage';
import { ReadPool } from '../gate/read-pool';
import { settleBatch } from '../gate/settle-batch';
import type { EventOf } from '../journal/journal-event';
import { openApprovals, type RunState } from '../journal/run-state';
import type { Limits } from './options';
import type { Session } from './session';
import { takeTurn } from './take-turn';
import { checkAnswer, correction, MAX_CORRECTIONS } from './typed-answer';

export type Rest = Omit<EventOf<'rested'>, 'type' | 'at'>;

/** The one loop: look at the state, take the next step. A new run, a resumed one and a recovered one all go this way. */
export async function loop(session: Session): Promise<Rest> {
  const { gate, journal, signal } = session;
  const reads = new ReadPool(session);
  try {
    for (;;) {
      const known = await gate.setups.load(journal.state.setup);
      session.offered = known.offered;
      if (journal.state.batch.length > 0) await settleBatch(session, reads);
      reads.cancel();

      const { state } = journal;
      if (state.batch.length > 0) return signal?.aborted ? interrupted(session) : awaiting(session);
      if (state.next === 'stop') return { status: 'stopped', stopReason: state.lastReply?.stopReason };
      if (state.next === 'done') {
        const answer = session.output && (await checkAnswer(session));
        if (!answer || answer.ok) return { status: 'completed', stopReason: state.lastReply?.stopReason };
        if (state.corrections >= MAX_CORRECTIONS) return { status: 'stopped', stopReason: 'invalid_output' };
        journal.stage(correction(answer.problems));
      }
      if (signal?.aborted) return interrupted(session);
      const limit = limitReached(state, gate.limits);
      if (limit) return { status: 'stopped', stopReason: limit };

      if (gate.store) await journal.flush();
      await takeTurn(session, known, reads);
    }
  } finally {
    reads.cancel();
  }
}

export function limitReached(state: RunState, limits: Limits): string | undefined {
  if (state.turns >= limits.maxTurns) return 'max_turns';
  return totalTokens(state.usage) >= limits.maxTotalTokens ? 'max_total_tokens' : undefined;
}

function interrupted({ handsOver }: Session): Rest {
  return handsOver ? { status: 'running' } : { status: 'stopped', stopReason: 'aborted' };
}

/** If the app is not told of an approval now, a worker tries again after as long as it has been open: ever more rarely. */
function awaiting({ journal, gate }: Session): Rest {
  const now = journal.now();
  const unannounced = openApprovals(journal.state).findLast((approval) => approval.unannounced);
  return {
    status: 'awaiting_approval',
    stopReason: 'tool_use',
    ...(unannounced && { retryAt: now + Math.max(gate.leaseMs, now - unannounced.openedAt) }),
  };
}
