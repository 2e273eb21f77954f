import { RunAccessError } from '../domain/errors';
import { Journal } from '../gate/journal';
import { pendingCalls } from '../journal/run-state';
import { INTERRUPTED, settled } from '../gate/settlement';
import type { Engine } from './engine';
import { claim, openSession } from './session';
import { MAX_SETBACKS, workShift } from './work-shift';

/** Carries one run on if it is due. False if it is not, is gone, or someone else was first. */
export async function recoverRun(
  engine: Engine,
  runId: string,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  try {
    const journal = await Journal.open(engine, runId);
    const claimed = await journal.update(() => (journal.isDue && !signal?.aborted ? [claim(journal)] : []));
    if (!claimed) return false;
    if (journal.state.setbacks >= MAX_SETBACKS) await giveUp(engine, journal);
    else
      await workShift(
        openSession(engine, journal, {
          output: engine.setups.outputOf(journal.state.setup),
          signal,
          handsOver: true,
        }),
      );
    return true;
  } catch (error) {
    if (error instanceof RunAccessError) return false;
    throw error;
  }
}

/** A run that keeps killing its process must not take every worker with it. */
async function giveUp({ logger }: Engine, journal: Journal): Promise<void> {
  for (const call of pendingCalls(journal.state))
    if (call.start) journal.stage(settled(call.id, INTERRUPTED));
  journal.stage({ type: 'rested', status: 'failed', stopReason: 'error' });
  await journal.flush();
  logger.error(
    `toolgate: run ${journal.state.id} was interrupted ${MAX_SETBACKS} times in a row. Workers leave it now; resume() carries it on.`,
  );
}
