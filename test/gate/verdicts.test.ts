import { Service } from 'typedi';
import { RunAccessError, Tool, ToolConfigError, Verdict, Write, type PolicyCall } from 'toolgate';
import { toolCall } from 'toolgate/testing';
import {
  allow,
  ann,
  confirm,
  fakeTimers,
  max,
  mia,
  never,
  open,
  outcomes,
  overrun,
  refund,
  RefundDto,
  Shop,
} from '../support/shop';

describe('verdicts', () => {
  it('runs an allowed write at once with a class instance, asking the policy once', async () => {
    const policy = jest.fn(allow);
    const { ask, shop, told } = open([refund(), 'Done.'], { policy });
    const run = await ask();
    expect(run).toMatchObject({ status: 'completed', stopReason: 'end_turn', text: 'Done.', pending: [] });
    expect(shop.refunds[0]).toBeInstanceOf(RefundDto);
    expect(shop.keys).toEqual([`${run.id}:${run.calls[0].id}`]);
    expect(told()).toEqual(['{"refunded":50}']);
    expect(policy).toHaveBeenCalledTimes(1);
  });

  it('tells the model why a write was denied, and not to retry', async () => {
    const { ask, shop, told } = open([refund(), 'Sorry.'], {
      policy: () => Verdict.deny('Closed on Sundays'),
    });
    expect(outcomes(await ask())).toEqual(['denied']);
    expect(told()[0]).toMatch(/Closed on Sundays\. Do not retry/);
    expect(shop.refunds).toEqual([]);
  });

  it.each([
    [
      'throws',
      () => {
        throw new Error('secret');
      },
    ],
    ['rejects', () => Promise.reject(new Error('secret'))],
    ['hangs', () => overrun(never())],
    ['returns nothing', () => undefined],
    ['returns true', () => true],
    ['returns null', () => null],
    ['returns a look-alike', () => ({ kind: 'allow', evenIfUntrusted: true })],
    ['forgets to call the verdict', () => Verdict.allow],
    ['escalates to no role', () => Verdict.escalate({ role: '' })],
  ])('denies when the policy %s, and logs it', async (_, policy: any) => {
    const { ask, shop, logger, told } = open([refund(), 'Sorry.'], { policy });
    fakeTimers();
    expect(outcomes(await ask())).toEqual(['denied']);
    expect(shop.refunds).toEqual([]);
    expect(told()[0]).not.toContain('secret');
    expect(logger.error).toHaveBeenCalledWith(
      expect.stringContaining('Shop.refund was denied'),
      expect.any(Error),
    );
  });

  it.each([
    [() => overrun(never()), 'no verdict within 60000 ms'],
    [() => Verdict.allow, 'returned a function'],
    [() => null, 'returned null'],
    [() => undefined, 'returned undefined'],
  ])('logs what broken policy %# did', async (policy: any, text) => {
    const { ask, logger } = open([refund(), 'Sorry.'], { policy });
    fakeTimers();
    await ask();
    expect(logger.error.mock.calls[0][1].message).toContain(text);
  });

  it.each([
    () => Verdict.escalate({ role: 'a', quorum: 0 }),
    () => Verdict.escalate({ role: 'a', quorum: 1.5 }),
    () => Verdict.escalate(undefined as any),
    () => Verdict.confirm({ expiresInMs: 0 }),
    () => Verdict.confirm({ expiresInMs: NaN }),
  ])('refuses a malformed verdict %#', (make) => expect(make).toThrow(ToolConfigError));

  it('lets only the requester confirm', async () => {
    const { ask, runner, shop } = open([refund(), 'Done.'], { policy: confirm });
    const run = await ask();
    const { id } = run.pending[0];
    for (const by of [max, { ...ann, tenant: 'other' }]) {
      await expect(runner.approve(id, { by })).rejects.toThrow(RunAccessError);
      expect((await runner.approvals({ by })).items).toEqual([]);
    }
    await runner.approve(id, { by: ann });
    expect(shop.refunds).toEqual([]);
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['succeeded']);
  });

  it('escalates to someone else with the role, in the same tenant', async () => {
    const { ask, runner } = open([refund()]);
    const actor = { ...max, tenant: 'acme' };
    const { pending } = await ask({ actor });
    for (const by of [
      actor,
      mia,
      { ...mia, tenant: 'other' },
      { id: 'bo', tenant: 'acme', roles: ['clerk'] },
    ]) {
      await expect(runner.approve(pending[0].id, { by })).rejects.toThrow(RunAccessError);
      await expect(runner.reject(pending[0].id, { by })).rejects.toThrow(RunAccessError);
      await expect(runner.approval(pending[0].id, { by })).rejects.toThrow(RunAccessError);
      expect((await runner.approvals({ by })).items).toEqual([]);
    }
    const by = { ...mia, tenant: 'acme' };
    expect((await runner.approvals({ by })).items).toEqual(pending);
    expect(pending[0]).toMatchObject({
      tool: 'refund',
      summary: 'Refund 50 on A1',
      requester: actor,
      input: { amount: 50 },
    });
    expect(await runner.approve(pending[0].id, { by })).toMatchObject({
      status: 'approved',
      votes: [{ by, decision: 'approve' }],
    });
  });

  it('counts different people towards a quorum', async () => {
    const { ask, runner, shop } = open([refund(), 'Done.'], {
      policy: () => Verdict.escalate({ role: 'manager', quorum: 2 }),
    });
    const run = await ask();
    const { id } = run.pending[0];
    await runner.approve(id, { by: max });
    expect(await runner.approve(id, { by: max })).toMatchObject({ status: 'pending', votes: [{ by: max }] });
    await expect(runner.reject(id, { by: max })).rejects.toThrow(/already approved/);
    expect((await runner.approvals({ by: max })).items).toEqual([]);
    expect((await runner.resume(run.id, { actor: ann })).status).toBe('awaiting_approval');
    await runner.approve(id, { by: mia });
    await runner.resume(run.id, { actor: ann });
    expect(shop.amounts).toEqual([50]);
  });

  it('ends a quorum at one rejection', async () => {
    const { ask, runner, told } = open([refund(), 'Sorry.'], {
      policy: () => Verdict.escalate({ role: 'manager', quorum: 2 }),
    });
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    await runner.reject(run.pending[0].id, { by: mia, reason: 'Already paid' });
    await expect(runner.approve(run.pending[0].id, { by: max })).rejects.toThrow(/already been rejected/);
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['denied']);
    expect(told()[0]).toContain('Already paid');
  });

  it('resolves a policy class with its dependencies, and narrows by class and method', async () => {
    @Service()
    class Limits {
      most = 100;
    }
    @Service()
    class ByAmount {
      constructor(private readonly limits: Limits) {}
      decide(call: PolicyCall) {
        if (call.is(Shop, 'keyedRefund') || call.is(Limits as any, 'refund' as never))
          return Verdict.deny('Wrong tool');
        return call.is(Shop, 'refund') && call.input.amount < this.limits.most
          ? Verdict.allow()
          : Verdict.deny('Too much');
      }
    }
    const { ask } = open([[refund(99), refund(100)], 'Done.'], { policy: ByAmount });
    expect(outcomes(await ask())).toEqual(['succeeded', 'denied']);
  });

  it('takes a ready policy object, and matches a subclass', async () => {
    class Outlet extends Shop {}
    const policy = {
      decide: (call: PolicyCall) => (call.is(Shop, 'refund') ? Verdict.allow() : Verdict.deny('No')),
    };
    expect(outcomes(await open([refund(), 'Done.'], { policy, tools: [new Outlet()] }).ask())).toEqual([
      'succeeded',
    ]);
  });
});

describe('untrusted text', () => {
  const mail = () => toolCall('read_mail', {});

  it.each([
    ['an earlier reply', () => [mail(), refund()]],
    ['the same reply', () => [[refund(), mail()]]],
  ])('turns allow into confirm after an untrusted tool in %s', async (_, steps) => {
    const policy = jest.fn((_call: PolicyCall) => Verdict.allow());
    const { ask, runner, shop } = open([...steps(), 'Done.'], { policy });
    const run = await ask();
    expect(run.pending).toMatchObject([{ requires: { kind: 'confirm' }, untrustedSources: ['read_mail'] }]);
    expect(policy.mock.calls[0][0].untrustedSources).toEqual(['read_mail']);
    expect(shop.refunds).toEqual([]);
    await runner.approve(run.pending[0].id, { by: ann });
    await runner.resume(run.id, { actor: ann });
    expect(shop.amounts).toEqual([50]);
  });

  it('stays untrusted after the next message', async () => {
    const { ask, runner } = open([mail(), 'Read it.', refund()], { policy: allow });
    const { id } = await ask();
    expect((await runner.send(id, { input: 'Go on.', actor: ann })).status).toBe('awaiting_approval');
  });

  it('counts supplied tool results, and never runs supplied calls', async () => {
    const { ask, shop } = open([refund(2)], { policy: allow });
    const old = { ...refund(1), id: 'toolu_old' };
    const input = [
      { role: 'user', content: 'Hello' },
      { role: 'assistant', content: [old] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: old.id, content: 'ok' }] },
    ];
    expect((await ask({ input })).status).toBe('awaiting_approval');
    expect(shop.refunds).toEqual([]);
  });

  it('lets a policy allow it all the same', async () => {
    const { ask } = open([mail(), refund(), 'Done.'], {
      policy: () => Verdict.allow({ evenIfUntrusted: true }),
    });
    expect(outcomes(await ask())).toEqual(['succeeded', 'succeeded']);
  });
});

describe('roles on a tool', () => {
  class Books {
    closed = 0;
    @Tool({ description: 'Closes the books.', roles: ['finance'] })
    @Write()
    close() {
      this.closed++;
    }
  }
  const clerk = { id: 'cy', roles: ['finance'] };

  it('hides the tool from others, and refuses their calls', async () => {
    const books = new Books();
    const { ask, runner } = open([toolCall('close', {}), 'Sorry.'], {
      tools: [books, new Shop()],
      policy: allow,
    });
    expect(runner.definitions(ann)).not.toContainEqual(expect.objectContaining({ name: 'close' }));
    expect(runner.definitions(clerk)).toContainEqual(expect.objectContaining({ name: 'close' }));
    expect(outcomes(await ask())).toEqual(['denied']);
    expect(books.closed).toBe(0);
  });

  it('refuses an approved write once the requester has lost the role', async () => {
    const books = new Books();
    const { ask, runner } = open([toolCall('close', {}), 'Sorry.'], { tools: [books] });
    const run = await ask({ actor: clerk });
    expect(run.pending[0].summary).toBe('close');
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: { id: 'cy' } }))).toEqual(['denied']);
    expect(books.closed).toBe(0);
  });
});
