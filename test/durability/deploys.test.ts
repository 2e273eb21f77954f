import { actor, ann, asking, onEachDatabase, refundOutcomes } from './deployment';

const DEPLOYS = [
  ['new wording', { description: 'Pays money back.' }, 'approve', 'succeeded'],
  ['a new version of the tool', { version: '2' }, 'approve', 'withdrawn'],
  ['the tool removed', { removed: true }, 'approve', 'withdrawn'],
  ['a policy that now denies', { policy: 'deny' }, 'approve', 'denied'],
  ['a policy that now allows', { policy: 'allow' }, 'reject', 'denied'],
  ['the tool no longer marked as a write', { unmarked: true }, 'reject', 'denied'],
] as const;

onEachDatabase(({ start, effects }) => {
  test('after a deploy, a decision holds for what was shown and for nothing else', async () => {
    const [old, current] = [start(), start()];
    const runs = await Promise.all(DEPLOYS.map(([change]) => old.call('run', asking(change, 500))));
    await old.kill();
    for (const [index, [change, deploy, decision, outcome]] of DEPLOYS.entries()) {
      const { id, pending } = runs[index];
      await current.call('deploy', deploy);
      await current.call('resume', id, { actor });
      await current.call(decision, pending[0].id, { by: ann });
      const run = await current.call('resume', id, { actor });
      expect([change, run.status, ...refundOutcomes(run)]).toEqual([change, 'completed', outcome]);
      expect(effects(change)).toHaveLength(outcome === 'succeeded' ? 1 : 0);
    }
  });

  test('a new default withdraws the call; proposed again it is shown, and then outlives a change of that default', async () => {
    const [first, second, third] = [undefined, 'EUR', 'USD'].map((currency) =>
      start({ deploy: { currency } }),
    );
    const { id, pending } = await first.call('run', asking('a', 500));
    await first.call('approve', pending[0].id, { by: ann });
    expect(refundOutcomes(await second.call('resume', id, { actor }))).toEqual(['withdrawn']);
    expect(effects('a')).toEqual([]);

    const [again] = (await second.call('send', id, asking('a', 500))).pending;
    expect(again.input).toEqual({ order: 'a', amount: 500, currency: 'EUR' });
    await third.call('approve', again.id, { by: ann });
    expect(refundOutcomes(await third.call('resume', id, { actor }))).toEqual(['withdrawn', 'succeeded']);
    expect(effects('a')).toMatchObject([again.input]);
  });
});
