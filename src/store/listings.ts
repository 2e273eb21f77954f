import type { Actor } from '../domain/actor';
import type { Approval } from '../domain/approval';
import type { UnknownOutcome } from '../domain/call';
import { keyOf } from './key-of';
import type { ApprovalQuery, PageQuery, Projection, UnknownQuery } from './store';

// Who sees what is settled here, when an item is written: it goes on one list for each audience. A page then reads only
// the lists of the person who asks, so its cost does not depend on what other people have.

/** An approval or unknown outcome on one list. */
export interface Listing {
  /** Unique in its run. A listing that is written again under the same key keeps its place on the list. */
  readonly key: string;
  /** The listings of one subject are replaced together. */
  readonly subject: string;
  readonly list: string;
  readonly hiddenFrom: readonly string[];
  readonly expiresAt: number | null;
  readonly json: string;
}

/** All that is now listed about these subjects. */
export interface ListingChange {
  readonly subjects: readonly string[];
  readonly listings: readonly Listing[];
}

export interface ListingQuery extends PageQuery {
  readonly name: 'open' | 'past' | 'unknown';
  readonly lists: readonly string[];
  readonly viewer: string;
}

export function listingChangeOf({ runner, approvals, unknown }: Projection, version: number): ListingChange {
  return {
    subjects: [...approvals.map(subjectOf), ...(unknown ? ['unknown'] : [])],
    listings: [
      ...approvals.flatMap((approval) => approvalListings(runner, approval, version)),
      ...(unknown ?? []).flatMap((outcome) => unknownListings(runner, outcome)),
    ],
  };
}

export function approvalQueryOf({ by, view, ...page }: ApprovalQuery): ListingQuery {
  const roles = [...new Set(by.roles)];
  const audiences = [
    ['person', by.id],
    ...roles.map((role) => ['role', role]),
    ...(view === 'past' ? roles.map((role) => ['role', role, by.id]) : []),
  ];
  const lists = audiences.map((audience) => tenantList(page.runner, view, by, audience));
  return { ...page, name: view, lists, viewer: keyOf(by.id) };
}

export function unknownQueryOf({ tenantOf, ...page }: UnknownQuery): ListingQuery {
  const lists = [unknownList(page.runner, tenantOf)];
  return { ...page, name: 'unknown', lists, viewer: '' };
}

function approvalListings(runner: string, approval: Approval, version: number): Listing[] {
  const { requester, requires } = approval;
  const subject = subjectOf(approval);
  const json = JSON.stringify(approval);
  const audience = requires.kind === 'confirm' ? ['person', requester.id] : ['role', requires.role];
  const barred = requires.kind === 'confirm' ? [] : [keyOf(requester.id)];
  // A new key at each version moves it to the top of the list.
  const past = (voter: string[]): Listing => ({
    key: compound([subject, version, ...voter]),
    subject,
    list: tenantList(runner, 'past', requester, [...audience, ...voter]),
    hiddenFrom: barred,
    expiresAt: null,
    json,
  });
  if (approval.status !== 'pending') return [past([])];

  const voters = [...new Set(approval.votes.map((vote) => vote.by.id))];
  const open: Listing = {
    key: subject,
    subject,
    list: tenantList(runner, 'open', requester, audience),
    hiddenFrom: [...barred, ...voters.map(keyOf)],
    expiresAt: Date.parse(approval.expiresAt),
    json,
  };
  return [open, ...voters.map((id) => past([id]))];
}

function unknownListings(runner: string, outcome: UnknownOutcome): Listing[] {
  const json = JSON.stringify(outcome);
  return [undefined, outcome.requester].map((tenantOf) => ({
    key: compound([tenantOf ? 'tenant' : 'all', outcome.callId]),
    subject: 'unknown',
    list: unknownList(runner, tenantOf),
    hiddenFrom: [],
    expiresAt: null,
    json,
  }));
}

function subjectOf(approval: Approval): string {
  return compound(['approval', approval.id]);
}

function unknownList(runner: string, tenantOf: Actor | undefined): string {
  return tenantOf ? tenantList(runner, 'unknown', tenantOf, []) : compound([runner, 'unknown']);
}

function tenantList(runner: string, name: string, { tenant }: Actor, audience: readonly string[]): string {
  return compound([runner, name, tenant ?? null, ...audience]);
}

function compound(parts: readonly (string | number | null)[]): string {
  return keyOf(JSON.stringify(parts));
}
