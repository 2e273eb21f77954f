import { memoryStore, RunAccessError, RunConflictError, Tool, Verdict, Write } from 'toolgate';
import { toolCall } from 'toolgate/testing';
import { z } from 'zod';
import {
  allow,
  ann,
  confirm,
  escalate,
  fakeTimers,
  HOUR,
  latch,
  max,
  mia,
  never,
  open,
  outcomes,
  overrun,
  refund,
  travel,
} from '../support/shop';

describe('a decision is final and has one winner', () => {
  it('refunds once when two replicas approve and resume at once, and gives both the approval', async () => {
    const { ask, runner, deploy, shop } = open([refund(), 'Done.']);
    const run = await ask();
    const replicas = [runner, deploy()];
    const approvals = await Promise.all(
      replicas.map((each, i) => each.approve(run.pending[0].id, { by: [max, mia][i] })),
    );
    expect(approvals.map(({ status, votes }) => [status, votes.length])).toEqual([
      ['approved', 1],
      ['approved', 1],
    ]);
    const runs = await Promise.all(
      [...replicas, ...replicas].map((each) => each.resume(run.id, { actor: ann })),
    );
    expect(runs.map(({ text }) => text)).toEqual(Array(4).fill('Done.'));
    expect(shop.amounts).toEqual([50]);
  });

  it('gives one of two opposed decisions a conflict', async () => {
    const { ask, runner } = open([refund()]);
    const [{ id }] = (await ask()).pending;
    const [first, second] = await Promise.allSettled([
      runner.reject(id, { by: mia }),
      runner.approve(id, { by: max }),
    ]);
    expect(first).toMatchObject({ value: { status: 'rejected', outcome: 'denied' } });
    expect(second).toMatchObject({ reason: expect.any(RunConflictError) });
    expect(await runner.reject(id, { by: max })).toMatchObject({ status: 'rejected', votes: [{ by: mia }] });
  });

  it('runs nothing new on a late second click', async () => {
    const { ask, runner, shop } = open([refund(1), refund(2)]);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    await runner.resume(run.id, { actor: ann });
    expect(await runner.approve(run.pending[0].id, { by: max })).toMatchObject({
      status: 'approved',
      outcome: 'succeeded',
    });
    await expect(runner.reject(run.pending[0].id, { by: max })).rejects.toThrow(RunConflictError);
    expect((await runner.resume(run.id, { actor: ann })).pending).toMatchObject([{ input: { amount: 2 } }]);
    expect(shop.amounts).toEqual([1]);
    expect((await runner.approvals({ by: max, view: 'past' })).items).toMatchObject([
      { outcome: 'succeeded' },
    ]);
  });

  it('keeps a rejection when a deploy has loosened the policy', async () => {
    const { ask, deploy, shop } = open([refund(), 'Sorry.']);
    const run = await ask();
    const loose = deploy({ policy: allow });
    expect((await loose.resume(run.id, { actor: ann })).status).toBe('awaiting_approval');
    await loose.reject(run.pending[0].id, { by: max });
    expect(outcomes(await loose.resume(run.id, { actor: ann }))).toEqual(['denied']);
    expect(shop.refunds).toEqual([]);
  });

  it('denies a rejected call unasked, in any key order, until the user speaks', async () => {
    const again = () => toolCall('refund', { amount: 50, orderId: 'A1' });
    const policy = jest.fn(escalate);
    const { ask, runner } = open([refund(), again(), 'Sorry.', again()], { policy });
    const run = await ask();
    await runner.reject(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['denied', 'denied']);
    expect(policy).toHaveBeenCalledTimes(1);
    expect((await runner.send(run.id, { input: 'Please ask again.', actor: ann })).pending).toHaveLength(1);
  });

  it.each([
    ['another value', refund(49)],
    ['another field', toolCall('refund', { orderId: 'A1', amount: 50, note: 'please' })],
    ['another tool', toolCall('keyed_refund', { orderId: 'A1', amount: 50 })],
  ])('asks again after a rejection about a call with %s', async (_, other) => {
    const { ask, runner } = open([refund(), other]);
    const run = await ask();
    await runner.reject(run.pending[0].id, { by: max });
    expect((await runner.resume(run.id, { actor: ann })).pending).toHaveLength(1);
  });

  it.each([
    [{ a: [1, { b: null }] }, { a: [1, { b: null }] }, 'denied'],
    [{ a: [1, 2] }, { a: [2, 1] }, 'pending'],
    [{ a: [] }, { a: {} }, 'pending'],
    [{ a: null }, { a: {} }, 'pending'],
    [{ a: {} }, { a: null }, 'pending'],
    [{ a: 1 }, { a: {} }, 'pending'],
    [{ a: {} }, { a: 1 }, 'pending'],
  ])('compares a rejected %j with %j at every depth: %s', async (first, second, outcome) => {
    class Settings {
      @Tool({ description: 'Saves settings.', input: z.object({ a: z.any() }) })
      @Write()
      save(_settings: object) {}
    }
    const script = [
      toolCall('save', first),
      toolCall('save', second),
      ...(outcome === 'denied' ? ['Sorry.'] : []),
    ];
    const { ask, runner } = open(script, { tools: [new Settings()] });
    const run = await ask();
    await runner.reject(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['denied', outcome]);
  });

  it('withdraws a waiting proposal at a new message, and answers the message', async () => {
    const { ask, runner, shop } = open([[refund(1), refund(2)], 'Fine, no refund.']);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    const next = await runner.send(run.id, { input: 'Never mind.', actor: ann });
    expect([next.text, ...outcomes(next)]).toEqual(['Fine, no refund.', 'withdrawn', 'withdrawn']);
    await expect(runner.approve(run.pending[1].id, { by: max })).rejects.toThrow(/withdrawn/);
    await expect(runner.approve(run.pending[0].id, { by: mia })).rejects.toThrow(/withdrawn/);
    expect((await runner.approve(run.pending[0].id, { by: max })).status).toBe('withdrawn');
    expect((await runner.approvals({ by: max })).items).toEqual([]);
    expect(shop.refunds).toEqual([]);
  });

  it.each(['', 'nonsense', 'run_0.0', 'run_0', 'run_\0.x'])(
    'does not tell the unknown id %j from a forbidden one',
    async (id) => {
      await expect(open([]).runner.approve(id, { by: max })).rejects.toThrow(RunAccessError);
    },
  );

  it("records a rejection's reason with its vote", async () => {
    const { ask, runner } = open([[refund(1), refund(2)]]);
    const { pending } = await ask();
    const vote = { by: max, decision: 'reject', at: expect.any(String) };
    expect((await runner.reject(pending[0].id, { by: max, reason: 'Paid' })).votes).toEqual([
      { ...vote, reason: 'Paid' },
    ]);
    expect((await runner.reject(pending[1].id, { by: max })).votes).toEqual([vote]);
  });

  it.each(['withdrawn', 'expired'])(
    'refuses the same vote again once an unmet quorum is %s',
    async (status) => {
      const { ask, runner } = open([refund(), ...(status === 'withdrawn' ? ['Fine.'] : [])], {
        policy: () => Verdict.escalate({ role: 'manager', quorum: 2 }),
      });
      const run = await ask();
      await runner.approve(run.pending[0].id, { by: max });
      if (status === 'expired') travel(24 * HOUR);
      else await runner.send(run.id, { input: 'Never mind.', actor: ann });
      await expect(runner.approve(run.pending[0].id, { by: max })).rejects.toThrow(status);
    },
  );

  it('takes a second click on a confirmation that was withdrawn after the first', async () => {
    const { ask, runner } = open([refund(), 'Fine.'], { policy: confirm });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: ann });
    await runner.send(run.id, { input: 'Never mind.', actor: ann });
    expect((await runner.approve(run.pending[0].id, { by: ann })).status).toBe('withdrawn');
  });

  it('lets the first of a quorum reject', async () => {
    const { ask, runner } = open([refund()], {
      policy: () => Verdict.escalate({ role: 'manager', quorum: 2 }),
    });
    expect((await runner.reject((await ask()).pending[0].id, { by: max })).status).toBe('rejected');
  });

  it('says why someone in the tenant may not decide, and tells another tenant nothing', async () => {
    const { ask, runner } = open([[refund(1), refund(2)]], {
      policy: (call: any) => (call.input.amount === 1 ? escalate() : confirm()),
    });
    const { pending, calls } = await ask();
    const why = (id, by) => runner.approve(id, { by }).catch((error) => `${error.name}: ${error.message}`);
    expect(await why(pending[0].id, { ...ann, roles: ['manager'] })).toMatch(
      /^RunAccessError.*their own escalation/,
    );
    expect(await why(pending[0].id, { id: 'bo', roles: ['Manager'] })).toMatch(
      /^RunAccessError.*role "manager"/,
    );
    expect(await why(pending[1].id, max)).toMatch(/^RunAccessError.*Only its requester/);
    expect(await why(calls[0].id, max)).toMatch(/^RunAccessError.*not a call's id/);
    const unknown = await why('run_0.0', max);
    expect(await why(pending[0].id, { id: 'bo', tenant: 'other' })).toBe(unknown);
    expect(await why(`${pending[0].runId}.0`, max)).toBe(unknown);
  });

  it('keeps runners that share a store apart', async () => {
    const { ask, deploy } = open([refund()]);
    const run = await ask();
    const other = deploy({ name: 'other' });
    await expect(other.approve(run.pending[0].id, { by: max })).rejects.toThrow(RunAccessError);
    await expect(other.get(run.id, { actor: ann })).rejects.toThrow(RunAccessError);
    expect((await other.approvals({ by: max })).items).toEqual([]);
  });
});

describe("one reply's writes", () => {
  it("open together and run in the model's order, whatever the order of approval", async () => {
    const { ask, runner, shop } = open([[refund(1), refund(2), refund(3)], 'Done.']);
    const run = await ask();
    expect(run.pending).toHaveLength(3);
    await runner.approve(run.pending[2].id, { by: max });
    await runner.reject(run.pending[1].id, { by: max });
    expect((await runner.resume(run.id, { actor: ann })).pending).toEqual([run.pending[0]]);
    expect(shop.amounts).toEqual([]);
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual([
      'succeeded',
      'denied',
      'succeeded',
    ]);
    expect(shop.amounts).toEqual([1, 3]);
  });

  it('keep their stored start, and the owner its lease, when a vote comes in between', async () => {
    const { ask, runner, deploy, shop, store } = open([[refund(1), refund(2)], 'Done.']);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    const policy = async () => (await runner.reject(run.pending[1].id, { by: max }), escalate());
    const append = jest.spyOn(store, 'append');
    let last;
    shop.onRefund = async () => (last = (await runner.journal(run.id, { actor: ann })).at(-1)!.type);
    await deploy({ policy }).resume(run.id, { actor: ann });
    const vote = append.mock.calls.find(([, , events]) => events[0].type === 'voted')!;
    expect([last, vote[3].due]).toEqual(['write_started', 'keep']);
  });

  it('are each judged once when none has to wait', async () => {
    const policy = jest.fn((call) => (call.input.amount === 2 ? Verdict.deny('No.') : allow()));
    const run = await open([[refund(1), refund(2), refund(3)], 'Done.'], { policy }).ask();
    expect([outcomes(run), policy.mock.calls.length]).toEqual([['succeeded', 'denied', 'succeeded'], 3]);
  });

  it('are not judged again while one before them still waits', async () => {
    const policy = jest.fn((call) => (call.input.amount === 3 ? allow() : escalate()));
    const { ask, runner } = open([[refund(1), refund(2), refund(3)]], { policy });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    await runner.resume(run.id, { actor: ann });
    expect(policy.mock.calls.map(([call]) => call.input.amount)).toEqual([1, 2, 3, 1]);
  });

  it('keep an allowed write behind one that waits, and judge it again at its turn', async () => {
    let closed = false;
    const policy = (call) =>
      call.input.amount === 2 ? escalate() : closed ? Verdict.deny('Closed') : allow();
    const { ask, runner, shop } = open([[refund(1), refund(2), refund(3)], 'Done.'], { policy });
    const run = await ask();
    expect(outcomes(run)).toEqual(['succeeded', 'pending', 'pending']);
    closed = true;
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual([
      'succeeded',
      'succeeded',
      'denied',
    ]);
    expect(shop.amounts).toEqual([1, 2]);
  });

  it.each(['approve', 'reject'] as const)(
    'take a decision to %s that arrives while an earlier one runs',
    async (decide) => {
      const { ask, runner, shop } = open([[refund(1), refund(2)], 'Done.']);
      const run = await ask();
      shop.onRefund = (dto) => dto.amount === 1 && runner[decide](run.pending[1].id, { by: max });
      await runner.approve(run.pending[0].id, { by: max });
      expect((await runner.resume(run.id, { actor: ann })).status).toBe('completed');
      expect(shop.amounts).toEqual(decide === 'approve' ? [1, 2] : [1]);
    },
  );
});

describe('the policy is asked again just before an approved write', () => {
  async function approvedThen(policy, script: any[] = [], first = escalate, by: any = max) {
    const { ask, runner, deploy, shop } = open([refund(), ...script], { policy: first });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by });
    const later = deploy({ policy });
    return { later, shop, run: await later.resume(run.id, { actor: ann }) };
  }

  it('and can deny', async () => {
    const { run, shop } = await approvedThen(() => Verdict.deny('Frozen'), ['Sorry.']);
    expect([outcomes(run), shop.refunds]).toEqual([['denied'], []]);
  });

  it('and can ask for one more person, keeping the vote that it has', async () => {
    const { run, later, shop } = await approvedThen(
      () => Verdict.escalate({ role: 'manager', quorum: 2 }),
      ['Done.'],
    );
    expect(run.pending).toMatchObject([{ votes: [{ by: max }] }]);
    expect((await later.approve(run.pending[0].id, { by: max })).status).toBe('pending');
    await later.approve(run.pending[0].id, { by: mia });
    await later.resume(run.id, { actor: ann });
    expect(shop.amounts).toEqual([50]);
  });

  it('and can ask for another role', async () => {
    const { run } = await approvedThen(() => Verdict.escalate({ role: 'cfo' }));
    expect(run.pending).toMatchObject([{ requires: { role: 'cfo' }, votes: [] }]);
  });

  it("and does not take a manager's word for the requester's", async () => {
    expect((await approvedThen(confirm)).run.pending).toMatchObject([{ requires: { kind: 'confirm' } }]);
  });

  it("and does not take a manager's own confirmation for an escalation", async () => {
    const { run } = await approvedThen(escalate, [], confirm, { ...ann, roles: ['manager'] });
    expect(run.pending).toMatchObject([{ requires: { kind: 'escalate' }, votes: [] }]);
  });
});

describe('expiry', () => {
  it("goes by the store's clock, not the replica's", async () => {
    const store = memoryStore();
    jest.spyOn(store, 'now').mockImplementation(async () => Date.now() + 100 * HOUR);
    const { pending } = await open([refund()], { store }).ask();
    expect(Math.round((Date.parse(pending[0].expiresAt) - Date.now()) / HOUR)).toBe(124);
  });

  it('closes an approval after 24 hours, and a worker tells the model', async () => {
    const { ask, runner, shop } = open([refund(), 'It ran out.']);
    const run = await ask();
    travel(23.9 * HOUR);
    expect(await runner.admin.recover()).toBe(0);
    travel(0.1 * HOUR);
    await expect(runner.approve(run.pending[0].id, { by: max })).rejects.toThrow(/expired/);
    expect((await runner.get(run.id, { actor: ann })).pending).toEqual([]);
    expect(await runner.admin.recover()).toBe(1);
    expect(outcomes(await runner.get(run.id, { actor: ann }))).toEqual(['expired']);
    expect((await runner.approval(run.pending[0].id, { by: max })).status).toBe('expired');
    expect(shop.refunds).toEqual([]);
  });

  it.each([
    [0.9, 'succeeded'],
    [1, 'expired'],
  ])('gives an approved write as long again from the decision (%s hours: %s)', async (hours, outcome) => {
    const { ask, runner } = open([refund(), 'Well.'], {
      policy: () => Verdict.confirm({ expiresInMs: HOUR }),
    });
    const run = await ask();
    travel(0.9 * HOUR);
    await runner.approve(run.pending[0].id, { by: ann });
    travel(hours * HOUR);
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual([outcome]);
    const { status } = await runner.approval(run.pending[0].id, { by: ann });
    expect(status).toBe(outcome === 'expired' ? 'expired' : 'approved');
  });

  it('is checked after a slow policy too', async () => {
    const { ask, runner, deploy } = open([refund(), 'Well.']);
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    const slow = deploy({ policy: () => (travel(25 * HOUR), escalate()) });
    expect(outcomes(await slow.resume(run.id, { actor: ann }))).toEqual(['expired']);
  });
});

describe('onApproval', () => {
  it('is told once the approval can be decided, and only once', async () => {
    const seen: any[] = [];
    const { ask, runner } = open([refund()], {
      onApproval: async ({ id }) => seen.push(await runner.approval(id, { by: max })),
    });
    const run = await ask();
    travel(HOUR);
    await runner.admin.recover();
    expect(seen).toEqual(run.pending);
  });

  it('is called again by a worker, ever more rarely, until it returns', async () => {
    const onApproval = jest
      .fn()
      .mockRejectedValueOnce(new Error('smtp'))
      .mockRejectedValueOnce(new Error('smtp'));
    const { ask, runner, logger } = open([refund()], { onApproval });
    expect((await ask()).status).toBe('awaiting_approval');
    const callsAfter = async (ms) => (travel(ms), await runner.admin.recover(), onApproval.mock.calls.length);
    expect([
      await callsAfter(0),
      await callsAfter(HOUR),
      await callsAfter(HOUR / 2),
      await callsAfter(HOUR),
    ]).toEqual([1, 2, 2, 3]);
    expect(await callsAfter(10 * HOUR)).toBe(3);
    expect(logger.error).toHaveBeenCalledTimes(2);
  });

  it('is called again only for the approval on which it hung', async () => {
    const onApproval = jest.fn().mockImplementationOnce(() => overrun(never()));
    const { ask, runner } = open([[refund(1), refund(2)]], { onApproval });
    fakeTimers();
    await ask();
    travel(HOUR);
    await runner.admin.recover();
    expect(onApproval.mock.calls.map(([{ input }]) => input.amount)).toEqual([1, 2, 1]);
  });

  it('is called again if the caller left before it returned', async () => {
    const abort = new AbortController();
    const onApproval = jest.fn().mockImplementationOnce(() => (abort.abort(), never()));
    const { ask, runner } = open([refund()], { onApproval });
    await ask({ signal: abort.signal });
    travel(HOUR);
    await runner.admin.recover();
    expect(onApproval).toHaveBeenCalledTimes(2);
  });

  it('holds up no decision while it is slow', async () => {
    const [called, sent] = [latch<string>(), latch()];
    const { ask, runner, shop } = open([refund(), 'Done.'], {
      onApproval: ({ id }) => (called.release(id), sent.reached),
    });
    const asking = ask();
    const { runId } = await runner.approve(await called.reached, { by: max });
    await runner.resume(runId, { actor: ann });
    sent.release();
    await asking;
    expect(shop.amounts).toEqual([50]);
    expect((await runner.get(runId, { actor: ann })).status).toBe('completed');
  });
});
