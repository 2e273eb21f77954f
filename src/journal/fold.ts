import { RunConflictError } from '../domain/errors';
import { addUsage } from '../domain/usage';
import { addInput, addNotice, addReply, addResults, releaseHeld } from './history';
import { JOURNAL_FORMAT, type EventOf, type JournalEvent } from './journal-event';
import { quorumOf, type CallState, type RunState } from './run-state';

/** Adds one event to the state. It reads no clock, configuration or catalog, so every replica gets the same state. */
export function fold(state: RunState, event: JournalEvent): void {
  switch (event.type) {
    case 'started':
      if (event.format > JOURNAL_FORMAT) throw newerFormat(state);
      state.runner = event.runner;
      state.actor = event.actor;
      state.setup = event.setup;
      return;
    case 'setup_replaced':
      state.setup = event.setup;
      return;
    case 'message':
      return onMessage(state, event);
    case 'claimed':
      if (state.owner !== undefined) state.setbacks += 1;
      state.owner = event.owner;
      state.actor = event.actor ?? state.actor;
      state.status = 'running';
      state.stopReason = null;
      return;
    case 'replied':
      return onReplied(state, event);
    case 'reply_discarded':
      state.usage = addUsage(state.usage, event.usage);
      return;
    case 'write_proposed': {
      const call = find(state.calls, event.callId);
      call.shape = event.shape;
      call.proposal = event;
      return;
    }
    case 'approval_opened':
      return onApprovalOpened(state, event);
    case 'approval_announced':
      find(state.approvals, event.approvalId).unannounced = false;
      return;
    case 'voted':
      return onVoted(state, event);
    case 'write_started': {
      const call = find(state.calls, event.callId);
      call.start ??= { at: event.at, idempotent: event.idempotent, attempts: 0 };
      call.start.attempts += 1;
      return;
    }
    case 'call_settled':
      return onSettled(state, event);
    case 'call_reconciled':
      return onReconciled(state, event);
    case 'rested':
      if (event.status === 'failed') state.setbacks += 1;
      if (event.status === 'awaiting_approval') state.setbacks = 0;
      state.owner = undefined;
      state.status = event.status;
      state.stopReason = event.stopReason ?? null;
      state.retryAt = event.retryAt;
      state.settledAtRest = [];
      return;
    default:
      event satisfies never;
      throw newerFormat(state);
  }
}

function onMessage(state: RunState, event: EventOf<'message'>): void {
  if (event.actor) {
    state.actor = event.actor;
    state.turns = 0;
    state.corrections = 0;
    state.setbacks = 0;
    state.rejected = [];
  } else {
    state.corrections += 1;
  }
  if (event.requestId !== undefined) state.requestIds.push(event.requestId);
  state.text = '';
  addUntrusted(state, event.untrusted);
  addInput(state, event.messages);
}

function onReplied(state: RunState, event: EventOf<'replied'>): void {
  let text = '';
  let answer = '';
  for (const block of event.content) {
    if (block.type === 'text') {
      text += block.text;
      answer = block.text;
    }
    if (block.type !== 'tool_use') continue;
    const call: CallState = {
      id: block.id,
      tool: block.name,
      input: block.input,
      shape: event.writes?.find((write) => write.callId === block.id)?.shape,
      approvals: [],
      outcome: 'pending',
      content: '',
      proposal: undefined,
      start: undefined,
    };
    state.calls.set(call.id, call);
    state.batch.push(call);
  }
  state.unsettled = state.batch.length;
  state.text = state.lastReply?.stopReason === 'pause_turn' ? state.text + text : text;
  state.lastReply = { stopReason: event.stopReason, stopDetails: event.stopDetails, answer };
  state.next = event.next === 'done' || event.next === 'stop' ? event.next : 'ask';
  state.turns += 1;
  state.setbacks = 0;
  state.usage = addUsage(state.usage, event.usage);
  state.container = event.container ?? state.container;
  addUntrusted(state, event.untrusted);
  addReply(state, event.content);
  state.thread =
    event.threadId === undefined ? undefined : { replyId: event.threadId, length: state.messages.length };
  if (state.next !== 'ask') state.serverCalls.clear();
  if (state.holdsInput) releaseHeld(state);
}

function onApprovalOpened(state: RunState, event: EventOf<'approval_opened'>): void {
  const call = find(state.calls, event.callId);
  if (!call.proposal) throw damaged(event.callId);
  state.approvals.set(event.approvalId, {
    id: event.approvalId,
    call,
    proposal: call.proposal,
    requester: state.actor,
    requires: event.requires,
    untrustedSources: state.untrusted,
    openedAt: event.at,
    expiresAt: event.expiresAt,
    validForMs: event.validForMs,
    prompt: event.prompt === true,
    votes: [...(event.votes ?? [])],
    status: 'pending',
    closedAt: undefined,
    unannounced: event.announce === true,
  });
  call.approvals.push(find(state.approvals, event.approvalId));
}

function onVoted(state: RunState, { approvalId, by, decision, reason, at }: EventOf<'voted'>): void {
  const approval = find(state.approvals, approvalId);
  approval.votes.push({
    by,
    decision,
    ...(reason !== undefined && { reason }),
    at: new Date(at).toISOString(),
  });
  if (decision === 'approve' && approval.votes.length < quorumOf(approval.requires)) return;
  approval.status = decision === 'approve' ? 'approved' : 'rejected';
  approval.closedAt = at;
  if (decision === 'reject') state.rejected.push(approval.call);
  state.setbacks = 0;
  if (state.status === 'failed') state.retryAt = at;
}

function onSettled(state: RunState, event: EventOf<'call_settled'>): void {
  const call = find(state.calls, event.callId);
  if (call.outcome !== 'pending') return;
  setResult(state, call, event);
  if (event.outcome === 'unknown') state.unknown.push(call);
  if (state.owner === undefined) state.settledAtRest.push(call);

  const approval = call.approvals.at(-1);
  const lapsed = event.outcome === 'expired' || event.outcome === 'withdrawn';
  if (approval && (approval.status === 'pending' || (approval.status === 'approved' && lapsed))) {
    approval.status = event.outcome === 'expired' ? 'expired' : 'withdrawn';
    approval.closedAt ??= event.at;
  }
  state.setbacks = 0;
  state.unsettled -= 1;
  if (state.unsettled === 0) addResults(state);
}

function onReconciled(state: RunState, event: EventOf<'call_reconciled'>): void {
  const call = find(state.calls, event.callId);
  setResult(state, call, event);
  state.unknown = state.unknown.filter((other) => other !== call);
  if (!state.batch.includes(call)) addNotice(state, event.notice);
}

function setResult(
  state: RunState,
  call: CallState,
  event: EventOf<'call_settled' | 'call_reconciled'>,
): void {
  call.outcome = event.outcome;
  call.content = event.content;
  if (event.untrusted) addUntrusted(state, [call.tool]);
}

function addUntrusted(state: RunState, sources: readonly string[] | undefined): void {
  if (sources) state.untrusted = [...new Set([...state.untrusted, ...sources])];
}

function find<T>(map: ReadonlyMap<string, T>, id: string): T {
  const found = map.get(id);
  if (found === undefined) throw damaged(id);
  return found;
}

function damaged(id: string): Error {
  return new Error(`The journal is damaged: it refers to ${id}, which it never introduced.`);
}

function newerFormat(state: RunState): Error {
  return new RunConflictError(
    `Run ${state.id} was written by a newer toolgate, and is left untouched. Upgrade this process.`,
  );
}
