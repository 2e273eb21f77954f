import type { Actor } from './actor';
import type { Field, Outcome } from './call';
import type { Json } from './json';

/** Whose agreement a write waits for. */
export type Requirement =
  | { readonly kind: 'confirm' }
  | { readonly kind: 'escalate'; readonly role: string; readonly quorum: number };

/**
 * One person's answer to an approval.
 *
 * @example
 * const names = approval.votes.map((vote) => vote.by.id);
 */
export interface Vote {
  readonly by: Actor;
  readonly decision: 'approve' | 'reject';
  readonly reason?: string;
  /** ISO 8601. */
  readonly at: string;
}

/**
 * A write that waits, or waited, for people. It holds nothing of the conversation.
 *
 * @example
 * const [approval] = run.pending;
 * await runner.approve(approval.id, { by: manager });
 */
export interface Approval {
  readonly id: string;
  readonly runId: string;
  readonly callId: string;
  readonly tool: string;
  /** Every value that the handler will get, after defaults and transforms. Dates are ISO 8601 text. */
  readonly input: Json;
  /** The same values, one by one, under their labels. */
  readonly fields: readonly Field[];
  readonly summary: string;
  readonly requester: Actor;
  readonly requires: Requirement;
  readonly votes: readonly Vote[];
  /** Where outsiders' text came into the run before this was proposed. */
  readonly untrustedSources: readonly string[];
  readonly status: 'pending' | 'approved' | 'rejected' | 'expired' | 'withdrawn';
  /** What has come of the write. */
  readonly outcome: Outcome;
  /** ISO 8601. */
  readonly openedAt: string;
  /** ISO 8601. */
  readonly expiresAt: string;
}
