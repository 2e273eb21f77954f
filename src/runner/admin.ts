import type { Actor } from '../domain/actor';
import type { Call, UnknownOutcome } from '../domain/call';
import { RunAccessError, RunConflictError, ToolConfigError } from '../domain/errors';
import type { Page } from '../domain/page';
import { refuseUnknownOptions } from '../domain/unknown-options';
import { Journal, noSuchRun } from '../gate/journal';
import { reconciledNotice } from '../gate/settlement';
import type { JournalEvent, NewEvent } from '../journal/journal-event';
import type { CallState, RunState } from '../journal/run-state';
import { callView } from '../journal/views';
import { cutText } from '../schema/result/cut-text';
import { actorOf, idOf, pageOf, type PageOptions } from './check-arguments';
import type { Engine } from './engine';
import { eventsOf } from './records';
import { recoverRun } from './recover-run';
import { DEFAULT_CONCURRENCY, Sweeper } from './sweeper';

/**
 * What an operator found out about an unknown outcome.
 *
 * @example
 * await runner.admin.reconcile(runId, callId, { by: operator, happened: true, result: { refundId: 're_1' } });
 */
export interface Reconciliation {
  readonly by: Actor;
  readonly happened: boolean;
  /** For the model: a text, or what the handler would have returned. */
  readonly result?: unknown;
  /** Refuses runs outside this person's tenant. */
  readonly tenantOf?: Actor | undefined;
}

/**
 * For operators, across actors. Who is one is for your app to check.
 *
 * @example
 * const { items } = await runner.admin.unknownOutcomes();
 */
export class Admin {
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** One pass of the worker, or of one run if it is due. Counts the runs carried on. `signal` is a graceful stop. */
  async recover(options: { runId?: string; signal?: AbortSignal } = {}): Promise<number> {
    refuseUnknownOptions('admin.recover', options, ['runId', 'signal']);
    const { runId, signal } = options;
    if (runId !== undefined) return Number(await recoverRun(this.#engine, runId, signal));
    const sweeper = new Sweeper(this.#engine, DEFAULT_CONCURRENCY, signal);
    await sweeper.sweep().finally(() => sweeper.idle());
    return sweeper.carriedOn;
  }

  /** Ids of the runs that wait for a worker, longest waiting first. */
  async due(options: PageOptions = {}): Promise<Page<string>> {
    refuseUnknownOptions('admin.due', options, ['cursor', 'limit']);
    const { store, name } = this.#engine;
    return (await store?.due(pageOf(name, options))) ?? { items: [] };
  }

  /** Hears of each run that this process makes due, for a queue. Returns the way to stop listening. */
  onDue(listener: (runId: string) => unknown): () => void {
    return this.#engine.dueRuns.listen(listener);
  }

  /** Oldest first. `tenantOf` keeps to that person's tenant. */
  async unknownOutcomes(
    options: PageOptions & { tenantOf?: Actor | undefined } = {},
  ): Promise<Page<UnknownOutcome>> {
    refuseUnknownOptions('admin.unknownOutcomes', options, ['tenantOf', 'cursor', 'limit']);
    const { store, name } = this.#engine;
    const tenantOf = options.tenantOf && actorOf(options.tenantOf, 'tenantOf');
    return (await store?.unknownOutcomes({ ...pageOf(name, options), tenantOf })) ?? { items: [] };
  }

  /** Settles an unknown outcome as `succeeded` or `failed`. The model is told with the next message. Safe to repeat. */
  async reconcile(runId: string, callId: string, found: Reconciliation): Promise<Call> {
    refuseUnknownOptions('admin.reconcile', found, ['by', 'happened', 'result', 'tenantOf']);
    const by = actorOf(found?.by, 'by');
    if (typeof found.happened !== 'boolean')
      throw new ToolConfigError('reconcile needs `happened`: true or false.');
    const journal = await openRun(this.#engine, runId, found.tenantOf);
    await journal.update((state) => reconcileEvents(this.#engine, callOf(state, callId), { ...found, by }));
    return callView(callOf(journal.state, callId));
  }

  /** Anyone's audit trail, with the whole conversation. `tenantOf` refuses runs outside that person's tenant. */
  async journal(runId: string, options: { tenantOf?: Actor | undefined } = {}): Promise<JournalEvent[]> {
    refuseUnknownOptions('admin.journal', options, ['tenantOf']);
    return eventsOf(await openRun(this.#engine, runId, options.tenantOf));
  }

  /** Erases runs that have been finished for this long, and counts them. A run with an unresolved write is never erased. */
  async prune(options: { olderThanMs: number }): Promise<number> {
    refuseUnknownOptions('admin.prune', options, ['olderThanMs']);
    const olderThanMs = options?.olderThanMs;
    if (!Number.isSafeInteger(olderThanMs) || olderThanMs < 0) {
      throw new ToolConfigError('prune needs `olderThanMs`: a whole number of milliseconds, from 0.');
    }
    return (await this.#engine.store?.prune(this.#engine.name, olderThanMs)) ?? 0;
  }
}

async function openRun(engine: Engine, runId: string, tenantOf: Actor | undefined): Promise<Journal> {
  const scope = tenantOf && actorOf(tenantOf, 'tenantOf');
  const journal = await Journal.open(engine, idOf(runId, 'run id', 'item.runId'));
  if (scope && scope.tenant !== journal.state.actor.tenant) throw noSuchRun();
  return journal;
}

function callOf(state: RunState, callId: string): CallState {
  const call = state.calls.get(callId);
  if (call) return call;
  throw new RunAccessError('This run has no such call.');
}

function reconcileEvents(
  { catalog, limits }: Engine,
  call: CallState,
  { by, happened, result }: Reconciliation,
): NewEvent[] {
  const outcome = happened ? 'succeeded' : 'failed';
  if (call.start && call.outcome === outcome) return [];
  if (call.outcome !== 'unknown')
    throw new RunConflictError(`This call's outcome is ${call.outcome}, not unknown.`);
  const tool = catalog.tools.get(call.tool);
  const encoded =
    typeof result === 'string' || result == null ? result : tool?.encode(result, limits.maxResultChars);
  const text = typeof encoded === 'string' ? cutText(encoded.trim(), limits.maxResultChars) : '';
  // A notice travels as a user message, which is no place for outsiders' text.
  const notice = reconciledNotice(
    call,
    outcome,
    text && !tool?.untrusted ? `An operator reports: ${text}` : '',
  );
  return [
    {
      type: 'call_reconciled',
      callId: call.id,
      outcome,
      by,
      content: text || notice,
      notice,
      ...(tool?.untrusted && { untrusted: true }),
    },
  ];
}
