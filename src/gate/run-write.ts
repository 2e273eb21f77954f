import { TIMED_OUT, within } from './deadline';
import type { Shift } from './gate';
import { invokeWrite } from './invoke-write';
import { LeaseLost } from './journal';
import type { Cleared } from './judge-write';
import { keepResult } from './keep-result';
import { INTERRUPTED, settled, unknown, type Settlement } from './settlement';
import { traceTool } from './spans';

/** Stores the start, calls the handler, stores the result. An abort does not reach it: a write that has begun is seen through. */
export async function runWrite(shift: Shift, { attempt, invocation }: Cleared): Promise<void> {
  const { journal } = shift;
  const { callId } = attempt.context;
  journal.stage({ type: 'write_started', callId, idempotent: attempt.tool.write?.idempotent === true });
  await journal.flush();
  const call = journal.state.calls.get(callId);
  if (call?.outcome !== 'pending') return;
  const isRepeat = call.start?.attempts !== 1;

  let late: Promise<Settlement> | undefined;
  const settlement = await traceTool(attempt, async () => {
    // That a repeat changed nothing does not show that the first attempt didn't.
    const running = invokeWrite(attempt, invocation).then((ended) =>
      isRepeat && ended.outcome === 'failed' ? INTERRUPTED : ended,
    );
    const result = await within(attempt.timeoutMs, running);
    if (result !== TIMED_OUT) return result;
    late = running;
    attempt.cancel();
    attempt.hide(
      'timed out, so its outcome is unknown',
      new Error(`No result within ${attempt.timeoutMs} ms.`),
    );
    return unknown(`the call gave no result within ${attempt.timeoutMs} ms.`);
  });

  const reportLoss = (result: Settlement, error: unknown): void =>
    void attempt.hide(
      `ended as ${result.outcome} (key ${attempt.context.idempotencyKey}), which could not be stored`,
      error,
    );
  try {
    journal.stage(settled(callId, settlement));
    await journal.flush();
  } catch {
    await keepResult(journal, callId, settlement).catch((error: unknown) => {
      reportLoss(settlement, error);
      throw error;
    });
    await journal.refresh();
    if (!journal.isMine) throw new LeaseLost();
  } finally {
    void late?.then((result) =>
      keepResult(journal, callId, result).catch((error: unknown) => reportLoss(result, error)),
    );
  }
}
