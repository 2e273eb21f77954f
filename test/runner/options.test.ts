import { memoryStore, ToolConfigError, ToolRunner, Verdict } from 'toolgate';
import { scriptedClaude } from 'toolgate/testing';
import { ann, max, open, Shop } from '../support/shop';

function problemsOf(options) {
  try {
    new ToolRunner({
      client: scriptedClaude([]).client,
      model: 'claude-opus-5-6',
      tools: [new Shop()],
      ...options,
    });
    return [];
  } catch (error) {
    expect(error).toBeInstanceOf(ToolConfigError);
    return (error as ToolConfigError).problems;
  }
}

describe('the options', () => {
  it('list every problem at once, each with its fix', () => {
    expect(problemsOf({ polcy: 1, maxTurns: 3, limits: { maxTurn: 1, leaseMs: '5' } })).toEqual([
      expect.stringContaining('no option `polcy`'),
      expect.stringContaining('It goes in `limits`'),
      expect.stringContaining('no limit `maxTurn`'),
      expect.stringContaining('limits.leaseMs'),
      expect.stringMatching(/Shop\.refund .* Add policy/),
      expect.stringMatching(/Shop\.refund .* Add store/),
    ]);
  });

  it.each([
    [{ name: undefined }, /needs a name/],
    [{ store: memoryStore }, /what memoryStore\(\)/],
    [{ policy: Verdict.confirm() }, /\(\) => Verdict.confirm\(\)/],
    [{ policy: class NoDecide {} }, /decide\(call\)/],
    [
      {
        policy: class Unregistered {
          decide() {}
        },
      },
      /Unregistered.*@Service/s,
    ],
    [{ logger: { log() {} } }, /warn and error/],
    [{ resolver: () => ({}) }, /resolve:/],
  ])('name the fix for %j', (change, message) => {
    const sound = { name: 'shop', store: memoryStore(), policy: () => Verdict.confirm() };
    expect(problemsOf({ ...sound, ...change })).toEqual([expect.stringMatching(message)]);
  });
});

describe('the arguments of a call', () => {
  it.each([
    [{ actor: undefined }, /needs `actor`/],
    [{ actor: { id: 7 } }, /String\(id\)/],
    [{ actor: { id: 'a', roles: 'manager' } }, /list of texts/],
    [{ actor: { id: 'a', tenant: 7 } }, /String\(tenant\)/],
    [{ requestId: '' }, /requestId/],
    [{ input: '' }, /input/],
  ])('name the fix for %j', async (change, message) => {
    await expect(open([]).ask(change)).rejects.toMatchObject({
      name: 'ToolConfigError',
      message: expect.stringMatching(message),
    });
  });

  it('are refused when they are misspelt', async () => {
    const { runner } = open([]);
    const { admin } = runner;
    const typo: any = { by: max, tenant: 'acme' };
    expect(() => runner.startWorker({ pollInterval: 5 } as any)).toThrow(/no option `pollInterval`.*pollMs/);
    for (const call of [
      () => runner.approvals(typo),
      () => admin.recover(typo),
      () => admin.due(typo),
      () => admin.unknownOutcomes(typo),
      () => admin.reconcile('run_1', 'toolu_1', typo),
      () => admin.journal('run_1', typo),
      () => admin.prune(typo),
    ])
      await expect(call()).rejects.toThrow(/has no option/);
  });

  it('name the fix for a wrong id, reason or page', async () => {
    const { runner } = open([]);
    await expect(runner.approve('run_1', { by: max })).rejects.toThrow(/not run\.id/);
    await expect(runner.approve(undefined as any, { by: max })).rejects.toThrow(/run\.pending\[0\]\.id/);
    await expect(runner.approve('run_1.a', { actor: max } as any)).rejects.toThrow(/needs `by`/);
    await expect(runner.resume({ id: 'run_1' } as any, { actor: ann })).rejects.toThrow(/run\.id/);
    await expect(runner.reject('run_1.a', { by: max, reason: 'x'.repeat(10_001) })).rejects.toThrow(
      /at most 10000/,
    );
    await expect(runner.approvals({ by: max, limit: 0 })).rejects.toThrow(/limit/);
  });
});
