import type * as OpenTelemetry from '@opentelemetry/api';
import type { Attributes, Span } from '@opentelemetry/api';
import { hasTracer } from '../domain/has-tracer';
import type { JournalEvent } from '../journal/journal-event';
import type { RunState, ApprovalState } from '../journal/run-state';
import type { Attempt } from './attempt';
import type { Journal } from './journal';
import { approvalsTouched } from './projection-of';
import type { Settlement } from './settlement';

// Spans follow OpenTelemetry's GenAI conventions. They carry names, ids and outcomes, never inputs, results or error messages.

let loaded: typeof OpenTelemetry | undefined;

/** Loaded for the first span: in an ES module app this is a second copy, and would take half of toolgate's import time. */
function api(): typeof OpenTelemetry {
  return (loaded ??= require('@opentelemetry/api') as typeof OpenTelemetry);
}

function inSpan<T>(
  name: string,
  attributes: Attributes,
  work: () => Promise<T>,
  close: (span: Span, result?: T) => void,
): Promise<T> {
  return api()
    .trace.getTracer('toolgate')
    .startActiveSpan(name, { attributes }, (span) => {
      if (!span.isRecording()) return work();
      let result: T | undefined;
      return work()
        .then((value) => (result = value))
        .finally(() => {
          close(span, result);
          span.end();
        });
    });
}

function markError(span: Span, type: string): void {
  span.setAttribute('error.type', type).setStatus({ code: api().SpanStatusCode.ERROR });
}

export function traceRun(journal: Journal, model: string, work: () => Promise<void>): Promise<void> {
  if (!hasTracer()) return work();
  const { runner, id, usage: before } = journal.state;
  const attributes = {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.provider.name': 'anthropic',
    'gen_ai.agent.name': runner || undefined,
    'gen_ai.conversation.id': id,
    'gen_ai.request.model': model,
  };
  return inSpan(`invoke_agent ${runner}`.trim(), attributes, work, (span) => {
    const { status, usage } = journal.state;
    const cacheRead = usage.cacheReadTokens - before.cacheReadTokens;
    const cacheWrite = usage.cacheWriteTokens - before.cacheWriteTokens;
    span.setAttributes({
      'toolgate.run.status': status,
      'gen_ai.usage.input_tokens': usage.inputTokens - before.inputTokens + cacheRead + cacheWrite,
      'gen_ai.usage.output_tokens': usage.outputTokens - before.outputTokens,
      'gen_ai.usage.cache_read.input_tokens': cacheRead,
      'gen_ai.usage.cache_creation.input_tokens': cacheWrite,
    });
    if (status === 'failed') markError(span, 'RunFailedError');
  });
}

export function traceTool({ tool, context }: Attempt, work: () => Promise<Settlement>): Promise<Settlement> {
  if (!hasTracer()) return work();
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': tool.name,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': context.callId,
    'gen_ai.conversation.id': context.runId,
    'toolgate.tool.write': tool.write !== undefined,
  };
  return inSpan(`execute_tool ${tool.name}`, attributes, work, (span, settlement) => {
    const outcome = settlement?.outcome ?? 'failed';
    span.setAttribute('toolgate.call.outcome', outcome);
    if (outcome !== 'succeeded' && outcome !== 'withdrawn') markError(span, outcome);
  });
}

/** No process lasts as long as an approval may, so it gets a span when it opens and one, as long as the wait, when it closes. */
export function traceApprovals(state: RunState, events: readonly JournalEvent[]): void {
  if (!hasTracer()) return;
  for (const approval of approvalsTouched(state, events)) {
    const changedAt = approval.closedAt ?? approval.openedAt;
    const changedIt = (event: JournalEvent): boolean =>
      event.at === changedAt &&
      (event.type === 'approval_opened' ||
        (event.type === 'voted' && approval.status !== 'pending') ||
        (event.type === 'call_settled' && approval.status !== 'approved'));
    if (events.some(changedIt)) traceApproval(state, approval);
  }
}

function traceApproval(state: RunState, approval: ApprovalState): void {
  const attributes = {
    'gen_ai.agent.name': state.runner,
    'gen_ai.conversation.id': state.id,
    'gen_ai.tool.name': approval.call.tool,
    'gen_ai.tool.call.id': approval.call.id,
    'toolgate.approval.id': approval.id,
    'toolgate.approval.kind': approval.requires.kind,
    'toolgate.approval.status': approval.status,
  };
  api()
    .trace.getTracer('toolgate')
    .startSpan(`approval ${approval.call.tool}`, { attributes, startTime: new Date(approval.openedAt) })
    .end(new Date(Math.max(approval.openedAt, approval.closedAt ?? 0)));
}
