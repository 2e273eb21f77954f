import type { Actor } from '../domain/actor';
import type { Approval } from '../domain/approval';
import { idempotencyKeyOf, type Call, type UnknownOutcome } from '../domain/call';
import type { Run } from '../domain/run';
import { openApprovals, type ApprovalState, type CallState, type RunState } from './run-state';

export function runView<Output>(state: RunState, now: number, output?: Output): Run<Output> {
  const stopDetails = state.next === 'stop' ? state.lastReply?.stopDetails : undefined;
  return {
    id: state.id,
    status: state.status,
    stopReason: state.stopReason,
    ...(stopDetails !== undefined && { stopDetails }),
    text: state.text,
    output,
    messages: [...state.messages],
    calls: Array.from(state.calls.values(), callView),
    pending: openApprovals(state)
      .filter((approval) => approval.expiresAt > now)
      .map((approval) => approvalView(state, approval, now)),
    usage: state.usage,
  };
}

export function callView({ id, tool, input, outcome }: CallState): Call {
  return { id, tool, input, outcome };
}

/** An approval is expired from its deadline on, whether or not a worker has noticed. */
export function statusAt(approval: ApprovalState, now: number): Approval['status'] {
  return approval.status === 'pending' && approval.expiresAt <= now ? 'expired' : approval.status;
}

export function approvalView(state: RunState, approval: ApprovalState, now: number): Approval {
  const { call, proposal } = approval;
  return {
    id: approval.id,
    runId: state.id,
    callId: call.id,
    tool: call.tool,
    input: proposal.input,
    fields: proposal.fields,
    summary: proposal.summary,
    requester: approval.requester,
    requires: approval.requires,
    votes: [...approval.votes],
    untrustedSources: approval.untrustedSources,
    status: statusAt(approval, now),
    outcome: call.outcome,
    openedAt: new Date(approval.openedAt).toISOString(),
    expiresAt: new Date(approval.expiresAt).toISOString(),
  };
}

export function unknownViews({ id: runId, actor, unknown }: RunState): UnknownOutcome[] {
  return unknown.flatMap((call) => unknownView(runId, actor, call) ?? []);
}

function unknownView(runId: string, requester: Actor, call: CallState): UnknownOutcome | undefined {
  if (!call.proposal || !call.start) return undefined;
  const { input, fields, summary } = call.proposal;
  return {
    runId,
    callId: call.id,
    tool: call.tool,
    input,
    fields,
    summary,
    requester,
    idempotencyKey: idempotencyKeyOf(runId, call.id),
    startedAt: new Date(call.start.at).toISOString(),
  };
}
