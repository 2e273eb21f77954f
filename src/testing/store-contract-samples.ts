import { fail, ok } from 'node:assert/strict';
import type { Actor } from '../domain/actor';
import type { Approval, Vote } from '../domain/approval';
import type { UnknownOutcome } from '../domain/call';
import type { Page } from '../domain/page';
import type { JournalEvent } from '../journal/journal-event';
import type { Projection, Store } from '../store/store';

export const HOUR = 3_600_000;
export const CLERK: Actor = { id: 'clerk', roles: ['clerk'] };
export const MANAGER: Actor = { id: 'manager', roles: ['manager'] };

const LONG = Array.from({ length: 4000 }, (_, index) => (index * 7919).toString(36)).join('');

/** Texts that databases refuse, mend, cut or take for one another. */
export const AWKWARD_TEXTS = [
  ['a', 'A', 'a ', 'a\0', 'a\0b', 'a\ud800', 'a\udc00', 'a\ufffd', '\u00e9', 'e\u0301', '\u{1f600}'],
  [`'); --`, '"', '\\', '\\u0000', '%', '?', '$1', '{a,b}', '#', '\n', 'null', 'NULL', '1', '1.0'],
  ['__proto__', `${LONG}a`, `${LONG}b`],
].flat();

/** One check's view of the store: a runner name and run ids that nothing else uses. */
export class Sandbox {
  constructor(
    readonly store: Store,
    readonly runner: string,
  ) {}

  id(name: string): string {
    return `${this.runner}.${name}`;
  }

  append(name: string, version: number, change: Partial<Projection> = {}, texts = ['event']) {
    const projection = {
      runner: this.runner,
      due: 'never',
      finished: false,
      approvals: [],
      ...change,
    } as const;
    return this.store.append(this.id(name), version, texts.map(eventOf), projection);
  }

  async events(name: string, after = 0): Promise<unknown> {
    return plain((await this.store.read(this.id(name), after))?.events);
  }

  due(limit = 100): Promise<string[]> {
    return everyPage(limit, (cursor) => this.store.due({ runner: this.runner, limit, cursor }));
  }

  approvals(by: Actor, view: 'open' | 'past' = 'open', limit = 100): Promise<Approval[]> {
    return everyPage(limit, (cursor) =>
      this.store.approvals({ runner: this.runner, by, view, limit, cursor }),
    );
  }

  async approvalIds(by: Actor, view: 'open' | 'past' = 'open', limit = 100): Promise<string[]> {
    return (await this.approvals(by, view, limit)).map(({ id }) => id);
  }

  unknown(tenantOf?: Actor, limit = 100): Promise<UnknownOutcome[]> {
    const query = { runner: this.runner, tenantOf, limit };
    return everyPage(limit, (cursor) => this.store.unknownOutcomes({ ...query, cursor }));
  }
}

export type Checks = Record<string, (box: Sandbox) => Promise<void>>;

export function eventOf(text: string): JournalEvent {
  return { type: 'claimed', owner: text, at: 1 };
}

const WRITE = { tool: 'refund', input: { amount: 5 }, fields: [], summary: 'Refund 5', requester: CLERK };

export function approvalOf(id: string, change: Partial<Approval> = {}): Approval {
  return {
    ...WRITE,
    id,
    runId: 'run',
    callId: id,
    requires: { kind: 'escalate', role: 'manager', quorum: 2 },
    votes: [],
    untrustedSources: [],
    status: 'pending',
    outcome: 'pending',
    openedAt: '2020-01-01T00:00:00.000Z',
    expiresAt: '2999-01-01T00:00:00.000Z',
    ...change,
  };
}

export function voteOf(by: Actor): Vote {
  return { by, decision: 'approve', at: '2020-01-02T00:00:00.000Z' };
}

export function unknownOf(callId: string, requester = CLERK): UnknownOutcome {
  const startedAt = '2020-01-01T00:00:00.000Z';
  return { ...WRITE, runId: 'run', callId, requester, idempotencyKey: callId, startedAt };
}

/** Test frameworks that sandbox their globals give a driver's objects other prototypes. */
function plain<Value>(value: Value): Value {
  return value === undefined ? value : (JSON.parse(JSON.stringify(value)) as Value);
}

async function everyPage<Item>(
  limit: number,
  read: (cursor?: string) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  const seen = new Set<string | undefined>();
  for (let cursor: string | undefined; !seen.has(cursor);) {
    seen.add(cursor);
    const page = await read(cursor);
    ok(page.items.length <= limit, 'A page holds no more than its limit.');
    ok(cursor === undefined || page.items.length > 0, 'The last page has no cursor.');
    items.push(...plain(page.items));
    if (page.cursor === undefined) return items;
    cursor = page.cursor;
  }
  return fail('A cursor came twice.');
}
