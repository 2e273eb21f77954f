import type { Actor } from '../domain/actor';
import type { Requirement, Vote } from '../domain/approval';
import type { Field, Outcome } from '../domain/call';
import type { Json } from '../domain/json';
import type { ContentBlock, Message, ResultContent } from '../domain/message';
import type { RunStatus } from '../domain/run';
import type { Usage } from '../domain/usage';

export const JOURNAL_FORMAT = 1;

/** A write's input, fixed once: as it is restored for the handler, and as people see it. */
export interface Proposal {
  readonly stored: Json;
  readonly input: Json;
  readonly fields: readonly Field[];
  readonly summary: string;
}

// Every word that the model is sent stands in an event, so that new code never rewrites an old history.
interface Bodies {
  started: { format: number; runner: string; actor: Actor; setup: string };
  /** The API refused the first request's grammar. */
  setup_replaced: { setup: string };
  /** `actor` is absent when toolgate itself asks for a corrected typed answer. */
  message: { messages: Message[]; actor?: Actor; requestId?: string; untrusted?: string[] };
  /** `actor` is set when the caller's roles have changed. */
  claimed: { owner: string; actor?: Actor };
  replied: {
    next: 'tools' | 'done' | 'continue' | 'stop';
    content: ContentBlock[];
    stopReason: string;
    stopDetails?: Json;
    usage: Usage;
    container?: string;
    threadId?: string;
    untrusted?: string[];
    /** The calls that were writes when proposed, each with its tool's shape. */
    writes?: { callId: string; shape: string }[];
  };
  reply_discarded: { usage: Usage };
  write_proposed: { callId: string; shape: string } & Proposal;
  approval_opened: {
    approvalId: string;
    callId: string;
    requires: Requirement;
    expiresAt: number;
    /** How long the write may wait to start once it is approved. */
    validForMs: number;
    /** Votes on an earlier approval of this call that count here too. */
    votes?: Vote[];
    /** The app's `onApproval` hook is owed a call. */
    announce?: true;
    /** Asked at a terminal. */
    prompt?: true;
  };
  approval_announced: { approvalId: string };
  voted: { approvalId: string; by: Actor; decision: Vote['decision']; reason?: string };
  write_started: { callId: string; idempotent: boolean };
  call_settled: {
    callId: string;
    outcome: Exclude<Outcome, 'pending'>;
    content: ResultContent;
    untrusted?: true;
  };
  /** An unknown outcome became known: through an operator (`by`), or a result that came late. */
  call_reconciled: {
    callId: string;
    outcome: 'succeeded' | 'failed';
    content: ResultContent;
    /** Told to the model later if it has already been told `unknown`. */
    notice: string;
    by?: Actor;
    untrusted?: true;
  };
  /** The owner let go. With `running`, it left the rest to a worker. */
  rested: { status: RunStatus; stopReason?: string; retryAt?: number };
}

/** An event before it has its time. */
export type NewEvent = {
  [Type in keyof Bodies]: { readonly type: Type } & Readonly<Bodies[Type]>;
}[keyof Bodies];

/**
 * One entry of a run's audit trail. `at` is milliseconds since 1970 by the store's clock.
 *
 * @example
 * const votes = (await runner.journal(run.id, { actor })).filter((event) => event.type === 'voted');
 */
export type JournalEvent = NewEvent & { readonly at: number };

export type EventOf<Type extends keyof Bodies> = Extract<JournalEvent, { type: Type }>;
