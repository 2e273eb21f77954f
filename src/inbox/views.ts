import type { Approval, Requirement, Vote } from '../domain/approval';
import type { Field, Outcome } from '../domain/call';

// What the API sends. Text that is meant for display has its hidden characters spelled out.

export interface PersonView {
  readonly id: string;
  readonly label: string;
  readonly tenant?: string;
  readonly isYou: boolean;
}

export interface SessionView {
  readonly viewer: PersonView;
  readonly isOperator: boolean;
}

export interface FieldView extends Field {
  /** `value`, in full, for display. */
  readonly text: string;
}

export interface WriteView {
  readonly id: string;
  readonly tool: string;
  readonly summary: string;
  readonly fields: readonly FieldView[];
  readonly requester: PersonView;
}

export interface VoteView extends Omit<Vote, 'by'> {
  readonly by: PersonView;
}

export interface ApprovalView extends WriteView {
  readonly requires: Requirement;
  readonly votes: readonly VoteView[];
  readonly untrustedSources: readonly string[];
  readonly status: Approval['status'];
  readonly outcome: Outcome;
  readonly openedAt: string;
  readonly expiresAt: string;
  /** By the server's clock. */
  readonly msLeft: number;
}

export interface UnknownView extends WriteView {
  readonly runId: string;
  readonly callId: string;
  readonly idempotencyKey: string;
  readonly startedAt: string;
}
