import type { Approval } from '../domain/approval';
import type { Call } from '../domain/call';
import type { Run } from '../domain/run';
import type { RunEvent } from '../domain/run-event';

/**
 * An approval as its requester sees it. `fields` is there when they are the one to confirm.
 *
 * @example
 * const mine = (approval: ChatApproval) => approval.requires.kind === 'confirm';
 */
export type ChatApproval = Pick<
  Approval,
  'id' | 'callId' | 'tool' | 'summary' | 'requires' | 'status' | 'expiresAt' | 'untrustedSources'
> &
  Partial<Pick<Approval, 'fields'>>;

/**
 * The data of one event of `streamRun`, whose `type` is also the event's name. The last is `done` or `failure`.
 *
 * @example
 * source.addEventListener('text', ({ data }) => show(JSON.parse(data) as ChatEvent));
 */
export type ChatEvent =
  | ({ readonly runId: string } & (
      | { readonly type: 'request' | 'discard' }
      | { readonly type: 'text'; readonly text: string }
      | { readonly type: 'call' | 'result'; readonly call: Omit<Call, 'input'> }
      | { readonly type: 'approval'; readonly approval: ChatApproval }
      | ({ readonly type: 'done'; readonly pending: ChatApproval[] } & Pick<
          Run,
          'status' | 'stopReason' | 'text' | 'output'
        >)
    ))
  | { readonly type: 'failure'; readonly runId?: string; readonly status: number; readonly message: string };

/** Names each field that may go out, so that one added to a run's events stays on the server. */
export function chatEvent(event: RunEvent): ChatEvent | undefined {
  const { runId } = event;
  switch (event.type) {
    case 'request':
    case 'discard':
      return { type: event.type, runId };
    case 'text':
      return { type: 'text', runId, text: event.text };
    case 'call':
    case 'result': {
      const { id, tool, outcome } = event.call;
      return { type: event.type, runId, call: { id, tool, outcome } };
    }
    case 'approval':
      return { type: 'approval', runId, approval: chatApproval(event.approval) };
    default:
      return undefined;
  }
}

export function doneEvent({ id, status, stopReason, text, output, pending }: Run): ChatEvent {
  return { type: 'done', runId: id, status, stopReason, text, output, pending: pending.map(chatApproval) };
}

function chatApproval(approval: Approval): ChatApproval {
  const { id, callId, tool, summary, requires, status, expiresAt, untrustedSources, fields } = approval;
  const shown = { id, callId, tool, summary, requires, status, expiresAt, untrustedSources };
  return requires.kind === 'confirm' ? { ...shown, fields } : shown;
}
