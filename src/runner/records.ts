import type { Actor } from '../domain/actor';
import { RunConflictError } from '../domain/errors';
import { noSuchRun, type Journal } from '../gate/journal';
import type { JournalEvent } from '../journal/journal-event';
import type { Engine } from './engine';
import { openOwnRun } from './open-own-run';

export async function readJournal(engine: Engine, runId: string, actor: Actor): Promise<JournalEvent[]> {
  return eventsOf(await openOwnRun(engine, runId, actor));
}

export async function eventsOf({ home, state }: Journal): Promise<JournalEvent[]> {
  const stored = await home.store?.read(state.id, 0);
  if (!stored) throw noSuchRun();
  return stored.events;
}

export async function eraseRun(engine: Engine, runId: string, actor: Actor): Promise<void> {
  const journal = await openOwnRun(engine, runId, actor);
  for (;;) {
    const { unknown, batch } = journal.state;
    if (journal.isHeld)
      throw new RunConflictError('This run is still running. Wait for it with resume(), then delete it.');
    if (unknown.length > 0) {
      throw new RunConflictError(
        'A write of this run has an unknown outcome. Settle it with admin.reconcile(), then delete the run.',
      );
    }
    if (batch.some((call) => call.outcome === 'pending' && call.shape !== undefined)) {
      throw new RunConflictError(
        'A write of this run is unresolved. Reject it or resume() the run to its end, then delete it.',
      );
    }
    if (await journal.erase()) return;
    await journal.refresh();
  }
}
