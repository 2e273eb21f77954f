import { Verdict } from 'toolgate';
import { ann, open, outcomes, refund } from '../support/shop';

describe('a misspelt option', () => {
  it.each([
    [() => Verdict.escalate({ role: 'hr', approvers: 2 } as never), /no option `approvers`.*quorum/],
    [() => Verdict.confirm({ expiresIn: 5 } as never), /no option `expiresIn`.*expiresInMs/],
    [() => Verdict.allow({ untrusted: true } as never), /no option `untrusted`/],
    [() => Verdict.escalate('hr' as never), /takes an object of options/],
  ])('of a verdict is refused: %s', (make, message) => {
    expect(make).toThrow(message);
  });

  it('never turns a two-person rule into one approval', async () => {
    const rule = { role: 'manager', quorom: 2 };
    const { ask, shop, logger } = open([refund(), 'No.'], { policy: () => Verdict.escalate(rule) });
    expect(outcomes(await ask())).toEqual(['denied']);
    expect(shop.refunds).toEqual([]);
    expect(String(logger.error.mock.calls[0])).toMatch(/no option `quorom`/);
  });

  it('of run, send or resume is refused before anything is sent', async () => {
    const { ask, runner } = open(['Hello.']);
    await expect(ask({ requestID: 'r1' })).rejects.toThrow(/run\(\) has no option `requestID`.*requestId/);
    const { id } = await ask();
    const slip = { actor: ann, input: 'More.', abortSignal: AbortSignal.abort() };
    await expect(runner.send(id, slip)).rejects.toThrow(/no option `abortSignal`/);
    await expect(runner.resume(id, slip)).rejects.toThrow(/resume\(\) has no option `input`/);
  });
});

describe('an actor', () => {
  it.each([
    [{ id: 'max', role: 'manager' }, /has `role` but no `roles`/],
    [{ id: 'max', roles: ['manager'], tenantId: 'acme' }, /has `tenantId` but no `tenant`/],
    [{ id: 'max', roles: ['manager'], tenant_id: 7 }, /has `tenant_id` but no `tenant`/],
    [Promise.resolve(ann), /is a promise/],
  ])('such as %j is refused, with the fix', async (by, message) => {
    await expect(open([]).runner.approvals({ by: by as never })).rejects.toThrow(message);
  });

  it('may be a whole user record that also has the right fields', async () => {
    const by = { id: 'max', role: 'manager', roles: ['manager'], tenantId: 7, tenant: '7' };
    expect(await open([]).runner.approvals({ by })).toEqual({ items: [] });
  });
});
