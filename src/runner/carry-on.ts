import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '../domain/actor';
import type { Run } from '../domain/run';
import type { JournalEvent } from '../journal/journal-event';
import { approvalView, callView, runView } from '../journal/views';
import { answerPrompt } from './answer-prompt';
import { limitReached } from './loop';
import { claim, type Session } from './session';
import { checkAnswer } from './typed-answer';
import { workShift } from './work-shift';

const FIRST_POLL_MS = 10;
const LAST_POLL_MS = 250;

/** Brings a run to rest for a caller: works it, waits for whoever else does, or finds nothing to do. */
export async function carryOn(session: Session, actor: Actor): Promise<Run> {
  const { journal, signal } = session;
  // What another worker stopped or failed while this caller waited is the answer, and is not tried again.
  let mayRevive = true;
  for (;;) {
    if (journal.isMine) {
      await workShift(session);
      mayRevive = false;
    } else if (signal?.aborted) {
      break;
    } else if (journal.isHeld) {
      await follow(session);
      mayRevive = false;
    } else if (await hasWork(session, mayRevive)) {
      session.retries = journal.isDue;
      journal.stage(claim(journal, actor));
      if (!(await journal.append())) await journal.refresh();
    } else if (!(await answerPrompt(session))) {
      break;
    }
  }
  return viewOf(session);
}

export async function viewOf(session: Session): Promise<Run> {
  const { state } = session.journal;
  const answer = session.output && state.status === 'completed' ? await checkAnswer(session) : undefined;
  return runView(state, session.journal.now(), answer?.ok ? answer.value : undefined);
}

async function hasWork(session: Session, mayRevive: boolean): Promise<boolean> {
  const { journal, gate, output } = session;
  const { state } = journal;
  switch (state.status) {
    case 'running':
      return true;
    case 'awaiting_approval':
      return journal.isDue;
    case 'failed':
      return mayRevive;
    case 'stopped':
      return mayRevive && state.next === 'ask' && !limitReached(state, gate.limits);
    case 'completed':
      // A worker that lacked the class could not check the answer.
      return output !== undefined && (await checkAnswer(session))?.ok === false;
  }
}

async function follow(session: Session): Promise<void> {
  const { journal, signal } = session;
  for (
    let delay = FIRST_POLL_MS;
    journal.isHeld && !signal?.aborted;
    delay = Math.min(delay * 2, LAST_POLL_MS)
  ) {
    await sleep(delay);
    for (const event of await journal.refresh()) retell(session, event);
  }
}

/** Gives a waiting caller's `onEvent` what the owner has journaled. */
function retell({ journal, emit }: Session, event: JournalEvent): void {
  if (!emit) return;
  const { state } = journal;
  const runId = state.id;
  if (event.type === 'replied') {
    emit({ type: 'request', runId });
    for (const block of event.content) {
      if (block.type === 'text') emit({ type: 'text', runId, text: block.text });
      if (block.type !== 'tool_use') continue;
      emit({
        type: 'call',
        runId,
        call: { id: block.id, tool: block.name, input: block.input, outcome: 'pending' },
      });
    }
  }
  const call = event.type === 'call_settled' && state.calls.get(event.callId);
  if (call) emit({ type: 'result', runId, call: callView(call) });
  const approval = event.type === 'approval_opened' && state.approvals.get(event.approvalId);
  if (approval) emit({ type: 'approval', runId, approval: approvalView(state, approval, journal.now()) });
}
