import { deepEqual, rejects } from 'node:assert/strict';
import type { Actor } from '../domain/actor';
import {
  approvalOf,
  AWKWARD_TEXTS,
  CLERK,
  MANAGER,
  unknownOf,
  voteOf,
  type Checks,
} from './store-contract-samples';

const SECOND_MANAGER = { ...MANAGER, id: 'second' };
const confirm = { kind: 'confirm' } as const;
const escalate = (role: string) => ({ kind: 'escalate', role, quorum: 1 }) as const;

export const listChecks: Checks = {
  async 'shows people their own confirmations and other people’s escalations, in their tenant'(box) {
    for (const [view, status] of [['open', 'pending'] as const, ['past', 'withdrawn'] as const]) {
      const approvals = [
        approvalOf('confirm', { status, requires: confirm }),
        approvalOf('escalate', { status }),
        approvalOf('own', { status, requester: MANAGER }),
        approvalOf('acme', { status, requester: { ...CLERK, tenant: 'acme' } }),
      ];
      await box.append(view, 0, { approvals });
      await box.append(`foreign ${view}`, 0, { approvals, runner: box.id('other') });
      const seen = async (by: Actor) => (await box.approvalIds(by, view)).sort();
      deepEqual(await seen(CLERK), ['confirm']);
      deepEqual(await seen({ id: CLERK.id, roles: ['manager'] }), ['confirm', 'own']);
      deepEqual(await seen(MANAGER), ['escalate']);
      deepEqual(await seen({ id: 'second', roles: ['manager', 'manager'] }), ['escalate', 'own']);
      deepEqual(await seen({ ...MANAGER, tenant: 'acme' }), ['acme']);
      deepEqual(await seen({ id: CLERK.id, roles: ['manager'], tenant: '' }), []);
      deepEqual(await seen({ id: 'manager' }), []);
      deepEqual(await seen({ id: 'second', roles: [CLERK.id] }), []);
    }
  },

  async 'moves an approval to the past for each voter, and for everyone once it is decided'(box) {
    const views = async (by: Actor) => [await box.approvals(by, 'open'), await box.approvals(by, 'past')];
    const opened = approvalOf('a');
    await box.append('a', 0, { approvals: [opened] });
    deepEqual(await views(MANAGER), [[opened], []]);

    const voted = approvalOf('a', { votes: [voteOf(MANAGER)] });
    await box.append('a', 1, { approvals: [voted] });
    await box.append('a', 2);
    deepEqual(await views(MANAGER), [[], [voted]]);
    deepEqual(await views(SECOND_MANAGER), [[voted], []]);
    deepEqual(await views({ id: MANAGER.id }), [[], []]);

    const decided = approvalOf('a', { votes: [MANAGER, SECOND_MANAGER].map(voteOf), status: 'approved' });
    await box.append('a', 3, { approvals: [decided] });
    for (const by of [MANAGER, SECOND_MANAGER, { ...MANAGER, id: 'third' }]) {
      deepEqual(await views(by), [[], [decided]]);
    }
  },

  async 'leaves an approval whose time is up out of the open ones'(box) {
    const expiresAt = new Date(await box.store.now()).toISOString();
    await box.append('a', 0, { approvals: [approvalOf('late', { expiresAt }), approvalOf('open')] });
    deepEqual(await box.approvalIds(MANAGER, 'open', 1), ['open']);
  },

  async 'pages open approvals oldest first, and past ones last changed first, across roles'(box) {
    const roles = Array.from({ length: 600 }, (_, index) => `role ${index}`);
    const by = { id: CLERK.id, roles };
    const sample = (id: string, index: number) =>
      approvalOf(
        id,
        index % 3
          ? { requester: MANAGER, requires: escalate(roles.at(-index * 70)!) }
          : { requires: confirm },
      );
    const approvals = 'gfedcba'.split('').map(sample);
    await box.append('z', 0, { approvals: approvals.slice(0, 4) });
    await box.append('a', 0, { approvals: approvals.slice(4) });
    await box.append('z', 1, { approvals: [{ ...approvals[1]!, votes: [voteOf(SECOND_MANAGER)] }] });
    for (const limit of [1, 3, 7]) deepEqual(await box.approvalIds(by, 'open', limit), 'gfedcba'.split(''));

    for (const [step, index] of [2, 0, 3, 1, 0].entries()) {
      await box.append('z', 2 + step, { approvals: [{ ...approvals[index]!, status: 'approved' }] });
    }
    for (const limit of [1, 3, 4]) deepEqual(await box.approvalIds(by, 'past', limit), 'gfde'.split(''));
  },

  async 'skips nothing when the end of a page is gone before the next is read'(box) {
    for (const name of 'abc') await box.append(name, 0, { approvals: [approvalOf(name)] });
    const query = { runner: box.runner, by: MANAGER, view: 'open', limit: 2 } as const;
    const { cursor } = await box.store.approvals(query);
    for (const name of 'abc') await box.store.delete(box.id(name), 1);
    await box.append('d', 0, { approvals: [approvalOf('d')] });
    const { items } = await box.store.approvals({ ...query, cursor });
    deepEqual(
      [...items].map(({ id }) => id),
      ['d'],
    );
  },

  async 'keeps awkward ids, roles and tenants distinct'(box) {
    const texts = ['', ...AWKWARD_TEXTS];
    const approvals = texts.flatMap((text) => [
      approvalOf(`id ${text}`, { requester: { id: text }, requires: confirm }),
      approvalOf(`role ${text}`, { requires: escalate(text) }),
      approvalOf(`tenant ${text}`, { requester: { ...CLERK, tenant: text } }),
    ]);
    const voted = approvalOf('voted', {
      votes: texts.filter((_, index) => index % 2).map((id) => voteOf({ id })),
    });
    await box.append('a', 0, { approvals: [...approvals, voted] });
    for (const [index, text] of texts.entries()) {
      const unvoted = index % 2 ? [] : ['voted'];
      deepEqual(await box.approvalIds({ id: text, roles: ['manager'] }), [`id ${text}`, ...unvoted]);
      deepEqual(await box.approvalIds({ id: 'someone', roles: [text] }), [`role ${text}`]);
      deepEqual(await box.approvalIds({ ...MANAGER, tenant: text }), [`tenant ${text}`]);
    }
  },

  async 'lists unknown outcomes oldest first, for all or for one tenant'(box) {
    const tenants = ['acme', '', 'null'].map((tenant) => unknownOf(tenant, { ...CLERK, tenant }));
    const [first, second] = [unknownOf('first'), unknownOf('second')];
    await box.append('z', 0, { unknown: [first] });
    await box.append('a', 0, { unknown: tenants });
    await box.append('foreign', 0, { unknown: [first], runner: box.id('other') });
    await box.append('z', 1, { unknown: [first, second] });
    await box.append('z', 2);
    for (const limit of [1, 2, 5])
      deepEqual(await box.unknown(undefined, limit), [first, ...tenants, second]);
    deepEqual(await box.unknown(MANAGER), [first, second]);
    for (const outcome of tenants) deepEqual(await box.unknown(outcome.requester), [outcome]);

    await box.append('z', 3, { unknown: [second] });
    await box.append('a', 1, { unknown: [] });
    deepEqual(await box.unknown(), [second]);
    deepEqual(await box.unknown(tenants[0]!.requester), []);
  },

  async 'refuses a cursor that it did not give out'({ store, runner }) {
    for (const cursor of ['page 2', '\0', `' or 1=1`, '{}', 'e30']) {
      const query = { runner, limit: 1, cursor };
      const error = { name: 'ToolConfigError', message: /cursor/ };
      await rejects(async () => store.due(query), error);
      await rejects(async () => store.unknownOutcomes(query), error);
      await rejects(async () => store.approvals({ ...query, by: MANAGER, view: 'open' }), error);
    }
  },
};
