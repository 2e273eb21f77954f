import type { Approval } from '../domain/approval';
import type { Field, UnknownOutcome } from '../domain/call';
import type { Json } from '../domain/json';
import { printable } from '../domain/printable';
import type { ApprovalView, FieldView, UnknownView, WriteView } from './views';
import type { Visit } from './visit';

// Every digit, with no exponent, and no separator that another country reads as a decimal point.
const EXACT = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 21 });

export async function presentApproval(approval: Approval, visit: Visit): Promise<ApprovalView> {
  const { id, requires, status, outcome, openedAt, expiresAt } = approval;
  const votes = approval.votes.map(async ({ by, decision, reason, at }) => ({
    by: await visit.person(by),
    decision,
    ...(reason !== undefined && { reason: printableLines(reason) }),
    at,
  }));
  return {
    ...(await presentWrite(id, approval, visit)),
    requires: requires.kind === 'escalate' ? { ...requires, role: printable(requires.role) } : requires,
    votes: await Promise.all(votes),
    untrustedSources: approval.untrustedSources.map(printable),
    status,
    outcome,
    openedAt,
    expiresAt,
    msLeft: Math.max(0, Date.parse(expiresAt) - Date.now()),
  };
}

export async function presentUnknown(unknown: UnknownOutcome, visit: Visit): Promise<UnknownView> {
  const { runId, callId, idempotencyKey, startedAt } = unknown;
  return {
    ...(await presentWrite(idempotencyKey, unknown, visit)),
    runId,
    callId,
    idempotencyKey,
    startedAt,
  };
}

async function presentWrite(id: string, write: Approval | UnknownOutcome, visit: Visit): Promise<WriteView> {
  return {
    id,
    tool: write.tool,
    summary: printable(write.summary),
    fields: write.fields.map(presentField),
    requester: await visit.person(write.requester),
  };
}

function presentField({ path, label, description, value }: Field): FieldView {
  return {
    path,
    label: printable(label),
    ...(description !== undefined && { description: printableLines(description) }),
    value,
    text: textOf(value),
  };
}

function textOf(value: Json): string {
  if (typeof value === 'number') return EXACT.format(value);
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'string') return value === '' ? 'Empty text' : printableLines(value);
  if (value === null) return 'No value';
  return Array.isArray(value) ? 'Empty list' : 'Empty';
}

function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}
