import { deepEqual, equal, ok, rejects } from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import type { JournalEvent } from '../journal/journal-event';
import {
  approvalOf,
  AWKWARD_TEXTS,
  CLERK,
  eventOf,
  HOUR,
  MANAGER,
  unknownOf,
} from './store-contract-samples';
import type { Checks } from './store-contract-samples';

export const journalChecks: Checks = {
  async 'gives back events in order, from any version'(box) {
    equal(await box.events('a'), undefined);
    const texts = Array.from({ length: 12 }, (_, index) => `event ${index}`);
    ok(await box.append('a', 0, {}, texts.slice(0, 2)));
    ok(await box.append('a', 2, {}, texts.slice(2)));
    for (const after of [0, 1, 11, 12, 13]) {
      deepEqual(await box.events('a', after), texts.slice(after).map(eventOf));
    }
  },

  async 'changes nothing when the version is not the expected one'(box) {
    equal(await box.append('a', 1), false);
    equal(await box.events('a'), undefined);
    await box.append('a', 0, { approvals: [approvalOf('kept')], unknown: [unknownOf('kept')] }, ['1', '2']);
    const approvals = [approvalOf('kept', { status: 'approved' }), approvalOf('new')];
    for (const version of [0, 1, 3]) {
      equal(
        await box.append('a', version, { due: { at: 1 }, finished: true, approvals, unknown: [] }),
        false,
      );
    }
    equal(await box.store.prune(box.runner, 0), 0);
    deepEqual(await box.events('a'), ['1', '2'].map(eventOf));
    deepEqual(await box.approvalIds(MANAGER), ['kept']);
    deepEqual(await box.unknown(), [unknownOf('kept')]);
    deepEqual(await box.due(), []);
  },

  async 'lets exactly one of many racing appends win'(box) {
    const racers = 'abcdefgh'.split('');
    const winners: string[] = [];
    for (const version of [0, 1, 2]) {
      const names = racers.map((racer) => racer + version);
      const won = await Promise.all(
        names.map((name) => box.append('a', version, { approvals: [approvalOf(name)] }, [name])),
      );
      winners.push(...names.filter((_, index) => won[index]));
      equal(winners.length, version + 1);
    }
    deepEqual(await box.events('a'), winners.map(eventOf));
    deepEqual(await box.approvalIds(MANAGER), winners);
  },

  async 'keeps none of an append that fails'({ store, runner }) {
    const events = [eventOf('fine'), { ...eventOf('not JSON'), at: 1n } as unknown as JournalEvent];
    await rejects(async () =>
      store.append(runner, 0, events, { runner, due: 'never', finished: false, approvals: [] }),
    );
    equal(await store.read(runner, 0), undefined);
  },

  async 'shares no object with its caller'(box) {
    const { store, runner } = box;
    const [event, approval] = [eventOf('kept'), approvalOf('kept')];
    await store.append(box.id('a'), 0, [event], {
      runner,
      due: 'never',
      finished: false,
      approvals: [approval],
    });
    const read = await store.read(box.id('a'), 0);
    const page = await store.approvals({ runner, by: MANAGER, view: 'open', limit: 1 });
    for (const object of [event, approval, read!.events[0]!, page.items[0]!])
      Object.assign(object, { extra: 1 });
    deepEqual(await box.events('a'), [eventOf('kept')]);
    deepEqual(await box.approvals(MANAGER), [approvalOf('kept')]);
  },

  async 'keeps awkward run ids distinct and awkward text exact'(box) {
    for (const [index, text] of AWKWARD_TEXTS.entries()) {
      ok(await box.append(text, 0, { due: { at: index } }, [text]));
    }
    for (const text of AWKWARD_TEXTS) deepEqual(await box.events(text), [eventOf(text)]);
    deepEqual(
      await box.due(3),
      AWKWARD_TEXTS.map((text) => box.id(text)),
    );
  },

  async 'keeps the order of keys, every number, and megabytes of text'({ store, runner }) {
    const content = '"\\\n\u00e9\0'.repeat(400_000);
    const json = JSON.stringify({ z: 1, at: 0.1 + 0.2, a: [1e21, 5e-324, Number.MAX_SAFE_INTEGER], content });
    const events = [JSON.parse(json) as JournalEvent];
    await store.append(runner, 0, events, { runner, due: 'never', finished: false, approvals: [] });
    ok(JSON.stringify((await store.read(runner, 0))?.events[0]) === json);
  },

  async 'erases a run and all that is listed about it, at the expected version only'(box) {
    const approvals = [approvalOf('open'), approvalOf('past', { status: 'rejected' })];
    await box.append('a', 0, { due: { at: 1 }, approvals, unknown: [unknownOf('call')] }, ['1', '2']);
    await box.append('b', 0, { approvals: [approvalOf('other')] });
    equal(await box.store.delete(box.id('a'), 1), false);
    equal(await box.store.delete(box.id('a'), 2), true);
    equal(await box.store.delete(box.id('a'), 2), false);
    equal(await box.append('a', 2), false);
    equal(await box.events('a'), undefined);
    deepEqual(await box.approvalIds(MANAGER), ['other']);
    const rest = [box.approvals(MANAGER, 'past'), box.unknown(), box.unknown(CLERK), box.due()];
    deepEqual(await Promise.all(rest), [[], [], [], []]);
    ok(await box.append('a', 0, {}, ['afresh']));
    deepEqual(await box.events('a'), [eventOf('afresh')]);
  },

  async 'prunes only the finished, old runs of one runner, and no setup'(box) {
    await box.store.saveSetup(box.runner, '{}');
    await box.append('finished', 0, {
      finished: true,
      approvals: [approvalOf('past', { status: 'approved' })],
    });
    await box.append('waiting', 0);
    await box.append('reopened', 0, { finished: true });
    await box.append('reopened', 1, { due: 'keep' });
    await box.append('foreign', 0, { finished: true, runner: box.id('other') });
    await setTimeout(20);
    equal(await box.store.prune(box.runner, HOUR), 0);
    equal(await box.store.prune(box.runner, 5), 1);
    equal(await box.events('finished'), undefined);
    deepEqual(await box.approvals(MANAGER, 'past'), []);
    for (const name of ['waiting', 'reopened', 'foreign']) ok(await box.events(name), name);
    equal(await box.store.readSetup(box.runner), '{}');
  },

  async 'saves a setup once, however many ask'({ store, runner }) {
    const json = JSON.stringify({ system: AWKWARD_TEXTS });
    equal(await store.readSetup(runner), undefined);
    await Promise.all([1, 2, 3].map(() => store.saveSetup(runner, json)));
    ok((await store.readSetup(runner)) === json);
  },
};
