import type { Catalog } from '../catalog/catalog';
import { CATALOG } from '../catalog/catalog-key';
import { NOBODY, type Actor } from '../domain/actor';
import type { Approval } from '../domain/approval';
import type { ToolDefinition } from '../domain/message';
import type { Page } from '../domain/page';
import type { Run } from '../domain/run';
import type { JournalEvent } from '../journal/journal-event';
import { Admin } from './admin';
import type { ResumeOptions, RunOptions, SendOptions } from './call-options';
import { actorOf, reasonOf } from './check-arguments';
import { getRun, resumeRun, sendMessage, startRun } from './conversation';
import { listApprovals, visitApproval, type ApprovalsOptions } from './decisions';
import { buildEngine, type Engine } from './engine';
import type { ToolRunnerOptions } from './options';
import { eraseRun, readJournal } from './records';
import { startWorker, type Worker, type WorkerOptions } from './worker';

/**
 * Runs conversations in which Claude calls your `@Tool` methods: reads freely, writes through the policy.
 * The constructor checks everything at once, and throws `ToolConfigError` with every problem.
 *
 * @example
 * const runner = new ToolRunner({ client: new Anthropic(), model: 'claude-opus-5-6', tools: [Orders] });
 * const run = await runner.run({ input: 'Has order 4500012345 arrived?' });
 */
export class ToolRunner {
  // Not a #private field, so that a runner still works behind a container's proxy.
  private readonly engine: Engine;
  readonly admin: Admin;

  constructor(options: ToolRunnerOptions) {
    this.engine = buildEngine(options);
    this.admin = new Admin(this.engine);
  }

  get name(): string | undefined {
    return this.engine.name || undefined;
  }

  /** @internal */
  get [CATALOG](): Catalog {
    return this.engine.catalog;
  }

  /** The tools that a new run of this actor is sent. With no actor, those that need no role. */
  definitions(actor?: Actor): ToolDefinition[] {
    return [...this.engine.catalog.definitions(actor === undefined ? NOBODY : actorOf(actor, 'actor'))];
  }

  /** Starts a conversation, and resolves when it has ended or waits for approval. */
  run<Output = unknown>(options: RunOptions<Output>): Promise<Run<Output>> {
    return startRun(this.engine, options) as Promise<Run<Output>>;
  }

  /** The next message. Writes of the last reply that have not started are withdrawn. Conflicts while the run is running. */
  send<Output = unknown>(runId: string, options: SendOptions<Output>): Promise<Run<Output>> {
    return sendMessage(this.engine, runId, options) as Promise<Run<Output>>;
  }

  /** Carries the run on if there is anything to do, or waits for whoever is doing it. Always safe to repeat. */
  resume<Output = unknown>(runId: string, options: ResumeOptions<Output>): Promise<Run<Output>> {
    return resumeRun(this.engine, runId, options) as Promise<Run<Output>>;
  }

  /** The run as it is stored. */
  get<Output = unknown>(
    runId: string,
    options: Pick<ResumeOptions<Output>, 'actor' | 'output'>,
  ): Promise<Run<Output>> {
    return getRun(this.engine, runId, options) as Promise<Run<Output>>;
  }

  /** The audit trail: who asked, what was shown, who decided, when, and what came of it. */
  async journal(runId: string, options: { actor: Actor }): Promise<JournalEvent[]> {
    return readJournal(this.engine, runId, actorOf(options?.actor, 'actor'));
  }

  /** Erases the run and its approvals. Conflicts while it is running or a write is unresolved. */
  async delete(runId: string, options: { actor: Actor }): Promise<void> {
    return eraseRun(this.engine, runId, actorOf(options?.actor, 'actor'));
  }

  /** What this person may decide. */
  approvals(options: ApprovalsOptions): Promise<Page<Approval>> {
    return listApprovals(this.engine, options);
  }

  /** One approval, for someone who may, or might have, decided it. */
  async approval(id: string, options: { by: Actor }): Promise<Approval> {
    return visitApproval(this.engine, id, actorOf(options?.by, 'by'));
  }

  /** Only records the decision: `resume` or a worker runs the write. Safe to repeat. */
  async approve(id: string, options: { by: Actor }): Promise<Approval> {
    return visitApproval(this.engine, id, actorOf(options?.by, 'by'), { decision: 'approve' });
  }

  /** Only records the decision: `resume` or a worker tells the model, with the reason. Safe to repeat. */
  async reject(id: string, options: { by: Actor; reason?: string | undefined }): Promise<Approval> {
    return visitApproval(this.engine, id, actorOf(options?.by, 'by'), {
      decision: 'reject',
      reason: reasonOf(options.reason),
    });
  }

  /** Carries on decided, expired and orphaned runs in the background, at once after a decision in this process. */
  startWorker(options: WorkerOptions = {}): Worker {
    return startWorker(this.engine, options);
  }
}
