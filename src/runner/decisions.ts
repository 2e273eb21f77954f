import type { Actor } from '../domain/actor';
import type { Approval, Vote } from '../domain/approval';
import { RunAccessError, ToolConfigError } from '../domain/errors';
import type { Page } from '../domain/page';
import { refuseUnknownOptions } from '../domain/unknown-options';
import { Journal } from '../gate/journal';
import { approvalFor, noSuchApproval, voteEvents } from '../gate/vote';
import { approvalView } from '../journal/views';
import { actorOf, idOf, pageOf, type PageOptions } from './check-arguments';
import type { Engine } from './engine';

/**
 * Options of `approvals`.
 *
 * @example
 * const decided = await runner.approvals({ by: manager, view: 'past' });
 */
export interface ApprovalsOptions extends PageOptions {
  readonly by: Actor;
  /** `open` (default): what they may decide, oldest first. `past`: what is closed or has their vote, latest first. */
  readonly view?: 'open' | 'past' | undefined;
}

export async function listApprovals(
  { store, name, dueRuns }: Engine,
  options: ApprovalsOptions,
): Promise<Page<Approval>> {
  const by = actorOf(options?.by, 'by');
  refuseUnknownOptions('approvals', options, ['by', 'view', 'cursor', 'limit']);
  const { view = 'open' } = options;
  if (view !== 'open' && view !== 'past') throw new ToolConfigError("view must be 'open' or 'past'.");
  await dueRuns.hintIfOverdue();
  return (await store?.approvals({ ...pageOf(name, options), by, view })) ?? { items: [] };
}

/** The approval as it stands, after `vote` if one is given. */
export async function visitApproval(
  engine: Engine,
  given: unknown,
  by: Actor,
  vote?: Pick<Vote, 'decision' | 'reason'>,
): Promise<Approval> {
  const id = idOf(given, 'approval id', 'run.pending[0].id');
  const runId = /^(run_\w+)\.\w+$/.exec(id)?.[1];
  if (runId === undefined) throw notAnApprovalId(id);
  const journal = await Journal.open(engine, runId).catch((error: unknown) => {
    throw error instanceof RunAccessError ? noSuchApproval() : error;
  });
  if (vote)
    await journal.update((state) => voteEvents(approvalFor(state, id, by), { by, ...vote }, journal.now()));
  return approvalView(journal.state, approvalFor(journal.state, id, by), journal.now());
}

function notAnApprovalId(id: string): RunAccessError {
  if (!/^(run|toolu)_/.test(id)) return noSuchApproval();
  const given = id.startsWith('run_') ? 'run.id' : "a call's id";
  return new RunAccessError(`This is not an approval's id. Pass run.pending[0].id, not ${given}.`);
}
