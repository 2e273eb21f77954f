import { isSamePerson, type Actor } from '../domain/actor';
import { RunAccessError } from '../domain/errors';
import { Journal, noSuchRun } from '../gate/journal';
import { idOf } from './check-arguments';
import type { Engine } from './engine';

export async function openOwnRun(engine: Engine, runId: unknown, actor: Actor): Promise<Journal> {
  if (!engine.store) {
    throw new RunAccessError(
      'This runner has no `store`, so it keeps no runs. Give it one, or pass run.messages to the next run().',
    );
  }
  const journal = await Journal.open(engine, idOf(runId, 'run id', 'run.id'));
  if (!isSamePerson(journal.state.actor, actor)) throw noSuchRun();
  return journal;
}
