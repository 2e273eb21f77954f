import { NOBODY, type Actor } from '../domain/actor';
import type { Approval, Requirement, Vote } from '../domain/approval';
import type { Outcome } from '../domain/call';
import type { Json } from '../domain/json';
import type { Message, ResultContent } from '../domain/message';
import type { RunStatus } from '../domain/run';
import { NO_USAGE, type Usage } from '../domain/usage';
import type { Proposal } from './journal-event';

export interface CallState {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
  /** Its tool's shape, once it is known to be a write. */
  shape: string | undefined;
  /** More than one when the policy asked for more. The last is the one that counts. */
  readonly approvals: ApprovalState[];
  outcome: Outcome;
  content: ResultContent;
  proposal: Proposal | undefined;
  start: { readonly at: number; readonly idempotent: boolean; attempts: number } | undefined;
}

export interface ApprovalState {
  readonly id: string;
  readonly call: CallState;
  readonly proposal: Proposal;
  readonly requester: Actor;
  readonly requires: Requirement;
  readonly untrustedSources: readonly string[];
  readonly openedAt: number;
  readonly expiresAt: number;
  readonly validForMs: number;
  readonly prompt: boolean;
  readonly votes: Vote[];
  status: Approval['status'];
  closedAt: number | undefined;
  unannounced: boolean;
}

/** What a journal adds up to. Only `fold.ts` and `history.ts` change it. */
export interface RunState {
  readonly id: string;
  runner: string;
  actor: Actor;
  setup: string;

  status: RunStatus;
  stopReason: string | null;
  owner: string | undefined;
  retryAt: number | undefined;
  /** Failures and crashes since the run last moved forward. */
  setbacks: number;

  /** What the conversation needs once `batch` is answered. */
  next: 'ask' | 'done' | 'stop';
  /** `answer` is its last text block, which is where a typed answer stands. */
  lastReply:
    | { readonly stopReason: string; readonly stopDetails: Json | undefined; readonly answer: string }
    | undefined;
  text: string;
  usage: Usage;
  container: string | undefined;
  thread: { readonly replyId: string; readonly length: number } | undefined;

  readonly messages: Message[];
  /** Server tool calls without a result. The API takes no user text until they have one. */
  readonly serverCalls: Set<string>;
  /** Notices and user messages that wait for a place in the history. */
  held: Message[];
  holdsInput: boolean;

  readonly calls: Map<string, CallState>;
  /** The last reply's calls, until their results are in the history. */
  batch: CallState[];
  unsettled: number;
  /** Calls that were rejected or withdrawn while nobody worked the run, so that no listener has heard of it. */
  settledAtRest: CallState[];
  readonly approvals: Map<string, ApprovalState>;
  unknown: CallState[];
  untrusted: readonly string[];
  readonly requestIds: string[];

  /** Since the user last spoke. */
  turns: number;
  corrections: number;
  rejected: CallState[];
}

export function emptyState(id: string): RunState {
  return {
    id,
    runner: '',
    actor: NOBODY,
    setup: '',
    status: 'running',
    stopReason: null,
    owner: undefined,
    retryAt: undefined,
    setbacks: 0,
    next: 'ask',
    lastReply: undefined,
    text: '',
    usage: NO_USAGE,
    container: undefined,
    thread: undefined,
    messages: [],
    serverCalls: new Set(),
    held: [],
    holdsInput: false,
    calls: new Map(),
    batch: [],
    unsettled: 0,
    settledAtRest: [],
    approvals: new Map(),
    unknown: [],
    untrusted: [],
    requestIds: [],
    turns: 0,
    corrections: 0,
    rejected: [],
  };
}

export function pendingCalls(state: RunState): CallState[] {
  return state.batch.filter((call) => call.outcome === 'pending');
}

export function openApprovalOf(call: CallState): ApprovalState | undefined {
  const approval = call.approvals.at(-1);
  return approval?.status === 'pending' ? approval : undefined;
}

export function openApprovals(state: RunState): ApprovalState[] {
  return state.batch.flatMap((call) => openApprovalOf(call) ?? []);
}

export function quorumOf(requires: Requirement): number {
  return requires.kind === 'escalate' ? requires.quorum : 1;
}
