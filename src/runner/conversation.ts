import { createHash, randomUUID } from 'node:crypto';
import { openingMessages } from '../claude/opening-messages';
import { untrustedInSupplied } from '../claude/untrusted-sources';
import { NOBODY, type Actor } from '../domain/actor';
import { RunAccessError, RunConflictError, RunFailedError, ToolConfigError } from '../domain/errors';
import type { Run } from '../domain/run';
import { refuseUnknownOptions } from '../domain/unknown-options';
import { Journal } from '../gate/journal';
import { cutShort, SUPERSEDED } from '../gate/settlement';
import { JOURNAL_FORMAT, type NewEvent } from '../journal/journal-event';
import { emptyState, pendingCalls } from '../journal/run-state';
import {
  RESUME_OPTIONS,
  SEND_OPTIONS,
  type ResumeOptions,
  type RunOptions,
  type SendOptions,
} from './call-options';
import { carryOn, viewOf } from './carry-on';
import { actorOf, requestIdOf } from './check-arguments';
import type { Engine } from './engine';
import { openOwnRun } from './open-own-run';
import { claim, openSession, type Session } from './session';
import { outputOfRun } from './typed-answer';
import { runFailed } from './work-shift';

export async function startRun(engine: Engine, options: RunOptions): Promise<Run> {
  if (typeof options !== 'object' || options === null) {
    throw new ToolConfigError("run() takes one object, as in runner.run({ input: 'Hello', actor }).");
  }
  refuseUnknownOptions('run()', options, SEND_OPTIONS);
  const actor = options.actor == null && !engine.store ? NOBODY : actorOf(options.actor, 'actor');
  const message = messageEvent(engine, options, actor);
  const output = options.output === undefined ? undefined : engine.catalog.output(options.output);
  const runId = runIdOf(engine, actor, message.requestId);

  return reportingFailure(runId, async () => {
    const { id: setup } = await engine.setups.current(actor, output);
    const journal = await Journal.create(engine, runId);
    journal.stage({ type: 'started', format: JOURNAL_FORMAT, runner: engine.name, actor, setup });
    journal.stage(message);
    journal.stage(handOn(journal, options));
    const isNew = await journal.append();
    const session = isNew
      ? openSession(engine, journal, { signal: options.signal, onEvent: options.onEvent, output })
      : await reopen(engine, runId, actor, options);
    return options.background ? viewOf(session) : carryOn(session, actor);
  });
}

export async function sendMessage(engine: Engine, runId: string, options: SendOptions): Promise<Run> {
  refuseUnknownOptions('send()', options, SEND_OPTIONS);
  const actor = actorOf(options?.actor, 'actor');
  const message = messageEvent(engine, options, actor);
  return reportingFailure(runId, async () => {
    const session = await reopen(engine, runId, actor, options);
    const { journal } = session;
    await journal.update((state) => {
      if (message.requestId !== undefined && state.requestIds.includes(message.requestId)) return [];
      const isOrphan = state.owner !== undefined && !journal.isHeld;
      if (state.status === 'running' && !isOrphan) {
        throw new RunConflictError(
          'This run is still working on the last message. Wait for it with resume(), then send again.',
        );
      }
      return [
        ...pendingCalls(state).map((call) => cutShort(call, SUPERSEDED)),
        message,
        handOn(journal, options),
      ];
    });
    return options.background ? viewOf(session) : carryOn(session, actor);
  });
}

export async function resumeRun(engine: Engine, runId: string, options: ResumeOptions): Promise<Run> {
  refuseUnknownOptions('resume()', options, RESUME_OPTIONS);
  const actor = actorOf(options?.actor, 'actor');
  return reportingFailure(runId, async () => carryOn(await reopen(engine, runId, actor, options), actor));
}

export async function getRun(
  engine: Engine,
  runId: string,
  options: Pick<ResumeOptions, 'actor' | 'output'>,
): Promise<Run> {
  await engine.dueRuns.hintIfOverdue();
  return viewOf(await reopen(engine, runId, actorOf(options?.actor, 'actor'), options));
}

async function reopen(
  engine: Engine,
  runId: string,
  actor: Actor,
  options: Omit<ResumeOptions, 'actor'>,
): Promise<Session> {
  const journal = await openOwnRun(engine, runId, actor);
  const output = await outputOfRun(engine, journal.state, options.output);
  return openSession(engine, journal, { signal: options.signal, onEvent: options.onEvent, output });
}

function messageEvent(
  engine: Engine,
  options: RunOptions,
  actor: Actor,
): Extract<NewEvent, { type: 'message' }> {
  const requestId = requestIdOf(options.requestId);
  if (!engine.store && (options.background || requestId !== undefined)) {
    throw new ToolConfigError('`requestId` and `background` need a runner with a `store` and a `name`.');
  }
  const messages = openingMessages(options.input);
  const untrusted = untrustedInSupplied(messages);
  return {
    type: 'message',
    messages,
    actor,
    ...(requestId !== undefined && { requestId }),
    ...(untrusted.length > 0 && { untrusted }),
  };
}

function handOn(journal: Journal, { background }: RunOptions): NewEvent {
  return background ? { type: 'rested', status: 'running' } : claim(journal);
}

/** A repeated request names the same run, so the store's single winner also settles which of two is first. */
function runIdOf({ name }: Engine, { id, tenant }: Actor, requestId: string | undefined): string {
  if (requestId === undefined) return `run_${randomUUID().replaceAll('-', '')}`;
  const digest = createHash('sha256').update(JSON.stringify([name, tenant ?? null, id, requestId]));
  return `run_${digest.digest('hex').slice(0, 32)}`;
}

/** Whatever is not one of toolgate's own errors came from the store. */
async function reportingFailure(runId: string, work: () => Promise<Run>): Promise<Run> {
  try {
    return await work();
  } catch (error) {
    const isOwn = [ToolConfigError, RunAccessError, RunConflictError, RunFailedError].some(
      (type) => error instanceof type,
    );
    throw isOwn ? error : runFailed(emptyState(runId), 0, error);
  }
}
