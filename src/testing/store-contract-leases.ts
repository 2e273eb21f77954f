import { deepEqual, equal, ok } from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { AWKWARD_TEXTS, HOUR, type Checks } from './store-contract-samples';

export const leaseChecks: Checks = {
  async 'times a lease by its own clock'(box) {
    const before = await box.store.now();
    await box.append('a', 0, { due: { owner: 'one', leaseMs: HOUR } });
    const { dueAt, now } = (await box.store.read(box.id('a'), 1))!;
    ok(
      Number.isInteger(now) && now > Date.UTC(2020, 0) && now < Date.UTC(3000, 0),
      'Times are in milliseconds.',
    );
    ok(before <= dueAt! - HOUR && dueAt! - HOUR <= now && now <= (await box.store.now()));
    deepEqual(await box.due(), []);
  },

  async 'makes a run due when its lease runs out, until the owner renews it'(box) {
    await box.append('a', 0, { due: { owner: 'one', leaseMs: 5 } });
    await setTimeout(30);
    deepEqual(await box.due(), [box.id('a')]);
    equal(await box.store.renew(box.id('a'), 'one', HOUR), true);
    deepEqual(await box.due(), []);
  },

  async 'renews a lease for its latest owner only'(box) {
    const renew = (owner: string) => box.store.renew(box.id('a'), owner, HOUR);
    equal(await renew('one'), false);
    for (const [version, owner] of AWKWARD_TEXTS.entries()) {
      await box.append('a', version, { due: { owner, leaseMs: HOUR } });
      equal(await renew(AWKWARD_TEXTS.at(version - 1)!), false);
      equal(await renew(owner), true);
    }
  },

  async 'leaves the lease alone on `keep`, and ends it on a time or `never`'(box) {
    for (const [name, due, dueAt] of [
      ['time', { at: 7 }, 7] as const,
      ['never', 'never', undefined] as const,
    ]) {
      const read = async () => (await box.store.read(box.id(name), 0))?.dueAt;
      await box.append(name, 0, { due: { owner: 'one', leaseMs: HOUR } });
      const leasedUntil = await read();
      await box.append(name, 1, { due: 'keep' });
      equal(await read(), leasedUntil);
      equal(await box.store.renew(box.id(name), 'one', HOUR), true);
      await box.append(name, 2, { due });
      equal(await box.store.renew(box.id(name), 'one', HOUR), false);
      equal(await read(), dueAt);
    }
  },

  async 'pages the due runs of one runner, longest due first'(box) {
    const now = await box.store.now();
    const times = { c: now, a: 5, tie1: 100.5, tie2: 100.5, tie3: 100.5, b: 20, later: now + HOUR };
    for (const [name, at] of Object.entries(times)) await box.append(name, 0, { due: { at } });
    await box.append('never', 0);
    await box.append('foreign', 0, { due: { at: 1 }, runner: `${box.runner}\0` });
    const due = await box.due();
    const ids = (...names: string[]) => names.map((name) => box.id(name));
    deepEqual(
      [...due.slice(0, 2), ...due.slice(2, 5).sort(), ...due.slice(5)],
      ids('a', 'b', 'tie1', 'tie2', 'tie3', 'c'),
    );
    for (const limit of [1, 2, 3, 6]) deepEqual(await box.due(limit), due);
  },
};
