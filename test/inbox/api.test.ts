import { setTimeout as sleep } from 'node:timers/promises';
import { ForbiddenException, UnauthorizedException } from '@nestjs/common';
import { ToolConfigError, Verdict } from 'toolgate';
import { createInbox } from 'toolgate/inbox';
import { apiAs, CONVERSATION, office, PEOPLE, serve } from './office';

async function open(...settings: Parameters<typeof office>) {
  const parts = office(...settings);
  const url = await serve(parts.inbox);
  return { ...parts, url, as: (user: string) => apiAs(url, user), maria: apiAs(url, 'maria') };
}

describe('starting', () => {
  it('needs authenticate, and lists every problem', () => {
    const start = () => createInbox({ runner: office().runner, operators: [], basePath: 'inbox' } as any);
    expect(start).toThrow(ToolConfigError);
    expect(start).toThrow(/no option `operators`.*needs `authenticate.*`basePath`/s);
    expect(() => (createInbox as any)()).toThrow(/needs `runner`/);
  });

  it('names basePath when it is asked at a path that it was not told of', async () => {
    const { url } = await open();
    const response = await fetch(`${url}/inbox`);
    expect([response.status, await response.text()]).toEqual([
      404,
      expect.stringMatching(/at \/, .*`basePath`/),
    ]);
  });
});

describe('signing in', () => {
  it('gives nobody nothing but the way to sign in', async () => {
    const { as, propose } = await open({ signInUrl: '/login' });
    const { id } = await propose();
    const refusal = { status: 401, body: { error: 'You are not signed in.', signInUrl: '/login' } };
    for (const path of ['session', 'approvals', `approval?id=${id}`, 'unknown-outcomes']) {
      expect(await as('stranger')(path)).toEqual(refusal);
    }
    for (const path of ['approve', 'reject', 'settle'])
      expect(await as('stranger')(path, { id })).toEqual(refusal);
  });

  it.each([
    [new UnauthorizedException(), 401],
    [new ForbiddenException(), 403],
  ])('takes %s from authenticate as a refusal, not a fault', async (error, status) => {
    const { maria, logger } = await open({ authenticate: () => Promise.reject(error) });
    expect((await maria('session')).status).toBe(status);
    expect(logger.error).not.toHaveBeenCalled();
  });

  it('tells the developer what to do when authenticate throws over a bad token', async () => {
    const { maria, logger } = await open({ authenticate: () => Promise.reject(new Error('jwt expired')) });
    expect((await maria('session')).status).toBe(500);
    expect(logger.error.mock.calls[0][1].message).toMatch(/jwt expired.*return nothing/);
  });

  it.each([
    [{ id: 7 }, 'String(id)'],
    [{ id: 'maria', role: 'manager' }, 'roles: [user.role]'],
    [{ id: 'maria', roles: ['manager'], tenantId: 'acme' }, 'tenant: String(user.tenantId)'],
  ])('tells the developer when authenticate returns %j', async (user, fix) => {
    const { maria, logger } = await open({ authenticate: () => user as any });
    expect((await maria('session')).status).toBe(500);
    expect(logger.error.mock.calls[0][1].message).toContain(fix);
  });

  it('sends nothing of the user record but the id and tenant', async () => {
    const { maria } = await open({ authenticate: () => ({ ...PEOPLE.maria, passwordHash: 'x' }) });
    expect((await maria('session')).body).toEqual({
      viewer: { id: 'maria', label: 'maria', tenant: 'acme', isYou: true },
      isOperator: false,
    });
  });

  it('takes a null tenant as none', async () => {
    const { maria, propose } = await open({ authenticate: () => ({ ...PEOPLE.maria, tenant: null }) as any });
    const { id } = await propose({}, { actor: { id: 'sam' } as any });
    expect((await maria('approve', { id })).body.approval.votes).toMatchObject([{ by: { isYou: true } }]);
  });

  it('records nothing from a page that was opened by someone else', async () => {
    const { maria, propose } = await open();
    const { id } = await propose();
    expect((await maria('approve', { id, as: 'noor' })).status).toBe(409);
    expect((await maria('approvals')).body.items).toHaveLength(1);
  });
});

describe('listing', () => {
  it('shows the write and who asked, and none of the conversation', async () => {
    const { maria, propose } = await open({
      nameOf: async ({ id }) => (id === 'sam' ? 'Sam Lee' : undefined),
    });
    await propose({ urgent: true, note: '' }, { afterMail: true });
    const { body } = await maria('approvals');
    expect(body.items).toMatchObject([
      {
        summary: 'Pay 480 to Northwind',
        requester: { id: 'sam', label: 'Sam Lee (sam)', isYou: false },
        requires: { kind: 'escalate', role: 'manager', quorum: 1 },
        untrustedSources: ['read_mail'],
        fields: [
          { label: 'Payee', description: 'Who gets the money', text: 'Northwind' },
          { label: 'Amount', value: 480, text: '480' },
          { label: 'Note', text: 'Empty text' },
          { label: 'Urgent', value: true, text: 'Yes' },
        ],
      },
    ]);
    expect(body.items[0].msLeft).toBeGreaterThan(23 * 3_600_000);
    expect(JSON.stringify(body)).not.toContain(CONVERSATION);
  });

  it.each([
    [1234567.891, '1234567.891'],
    [0.1 + 0.2, '0.30000000000000004'],
    [1e-7, '0.0000001'],
    [-0.005, '-0.005'],
    [9007199254740991, '9007199254740991'],
    [1.5e21, '1500000000000000000000'],
  ])('shows %d as %s', async (amount, text) => {
    const { maria, propose } = await open();
    await propose({ amount });
    expect((await maria('approvals')).body.items[0].fields[1].text).toBe(text);
  });

  it('falls back to the id when names cannot be looked up, and asks once a person', async () => {
    const nameOf = jest.fn(() => Promise.reject(new Error('directory down')));
    const { maria, propose, logger } = await open({ nameOf });
    await propose();
    await propose();
    expect((await maria('approvals')).body.items.map((item) => item.requester.label)).toEqual(['sam', 'sam']);
    expect(nameOf).toHaveBeenCalledTimes(1);
    expect(logger.error).toHaveBeenCalledTimes(1);
  });

  it('pages, oldest first', async () => {
    const { maria, propose } = await open();
    for (const amount of [1, 2, 3]) await propose({ amount });
    const first = (await maria('approvals?limit=2')).body;
    const second = (await maria(`approvals?limit=2&cursor=${first.cursor}`)).body;
    const amounts = [first, second].map((page) => page.items.map((item) => item.fields[1].value));
    expect(amounts).toEqual([[1, 2], [3]]);
    expect(second.cursor).toBeUndefined();
  });

  it.each(['limit=0', 'limit=101', 'limit=x', 'view=all', 'cursor=nonsense'])('refuses %s', async (query) => {
    const { maria } = await open();
    const error = expect.stringContaining(query.split('=')[0]);
    expect(await maria(`approvals?${query}`)).toEqual({ status: 400, body: { error } });
  });
});

describe('deciding', () => {
  it('pays once after a double click', async () => {
    const { maria, propose, runner, bank } = await open();
    const { id, runId } = await propose();
    const answers = await Promise.all([maria('approve', { id }), maria('approve', { id })]);
    const approved = {
      status: 200,
      body: { approval: { status: 'approved', votes: [{ by: { isYou: true } }] } },
    };
    expect(answers).toMatchObject([approved, approved]);
    await runner.resume(runId, { actor: PEOPLE.sam });
    expect(bank.paid).toHaveLength(1);
    expect((await maria('approvals?view=past')).body.items).toMatchObject([{ id, outcome: 'succeeded' }]);
  });

  it('needs a reason to reject, and passes it to the model', async () => {
    const { maria, propose, runner, bank } = await open();
    const { id, runId } = await propose();
    expect(await maria('reject', { id, reason: ' \n' })).toEqual({
      status: 400,
      body: { error: 'Please give the reason.' },
    });
    expect((await maria('reject', { id, reason: 'é'.repeat(2001) })).body.error).toContain('2000');
    expect((await maria('reject', { id, reason: 'Paid in März ' })).status).toBe(200);
    expect((await runner.resume(runId, { actor: PEOPLE.sam })).text).toContain('Paid in März');
    expect(bank.paid).toEqual([]);
  });

  it('answers a late decision with the one that stands', async () => {
    const { as, maria, propose } = await open();
    const { id } = await propose();
    await as('noor')('reject', { id, reason: 'Duplicate' });
    expect(await maria('approve', { id })).toMatchObject({
      status: 409,
      body: { approval: { status: 'rejected', votes: [{ by: { id: 'noor' }, reason: 'Duplicate' }] } },
    });
  });

  it('says that an approval has expired', async () => {
    const { maria, propose } = await open({}, Verdict.escalate({ role: 'manager', expiresInMs: 200 }));
    const { id } = await propose();
    await sleep(250);
    expect(await maria('approve', { id })).toMatchObject({
      status: 409,
      body: { approval: { status: 'expired', msLeft: 0 } },
    });
  });

  it.each(['sam', 'olive', 'gus'])(
    'treats an approval that is not for %s as one that does not exist',
    async (user) => {
      const { as, propose } = await open();
      const { id } = await propose();
      const missing = await as(user)('approve', { id: 'no-such-id' });
      expect(missing.status).toBe(404);
      expect(await as(user)('approve', { id })).toEqual(missing);
      expect(await as(user)('reject', { id, reason: 'No' })).toEqual(missing);
      expect(await as(user)(`approval?id=${encodeURIComponent(id)}`)).toEqual(missing);
      expect((await as(user)('approvals')).body.items).toEqual([]);
    },
  );
});

describe('unknown outcomes', () => {
  it('are for operators alone, and by default nobody is one', async () => {
    for (const [user, options] of [
      ['maria', {}],
      ['olive', { isOperator: undefined }],
    ] as const) {
      const { as, loseOutcome } = await open(options);
      const lost = await loseOutcome();
      expect((await as(user)('unknown-outcomes')).status).toBe(403);
      expect((await as(user)('settle', { ...lost, happened: true })).status).toBe(403);
    }
  });

  it("are settled once, by an operator of the requester's tenant", async () => {
    const { as, loseOutcome, runner } = await open();
    const lost = await loseOutcome();
    expect((await as('gus')('unknown-outcomes')).body.items).toEqual([]);
    expect((await as('gus')('settle', { ...lost, happened: false })).status).toBe(404);
    expect((await as('olive')('unknown-outcomes')).body.items).toMatchObject([lost]);
    expect((await as('olive')('settle', { ...lost, happened: 'false' })).status).toBe(400);
    expect((await as('olive')('settle', { ...lost, happened: true, note: 'Bank ref 77' })).status).toBe(200);
    expect((await as('olive')('settle', { ...lost, happened: false })).status).toBe(409);
    const journal = await runner.journal(lost.runId, { actor: PEOPLE.sam });
    const settled = journal.filter((event) => event.type === 'call_reconciled');
    expect(settled).toMatchObject([{ outcome: 'succeeded', by: { id: 'olive' } }]);
    expect(JSON.stringify(settled)).toContain('Bank ref 77');
  });

  it('cross tenants only for an operator whom the app says so of', async () => {
    const { as, loseOutcome } = await open({ isOperator: () => 'all-tenants' });
    const lost = await loseOutcome();
    expect((await as('gus')('unknown-outcomes')).body.items).toMatchObject([
      { requester: { tenant: 'acme' } },
    ]);
    expect((await as('gus')('settle', { ...lost, happened: false })).status).toBe(200);
  });
});

describe('guards', () => {
  it.each([
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
    [{ origin: 'https://elsewhere.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'content-type': 'text/plain' }, 415],
    [{ 'content-type': 'application/x-www-form-urlencoded' }, 415],
  ])('refuses a post with %j', async (headers, status) => {
    const { maria, propose, url } = await open();
    const { id } = await propose();
    expect((await maria('approve', { id }, headers)).status).toBe(status);
    expect((await maria('approvals')).body.items).toHaveLength(1);
    expect((await maria('approve', { id }, { origin: url })).status).toBe(200);
  });

  it('never decides on a GET', async () => {
    const { maria, propose } = await open();
    expect((await maria(`approve?id=${(await propose()).id}`)).status).toBe(405);
  });

  it.each(['', '{', 'null', '[]', '{}', '{"id":5}'])('refuses the body %j', async (body) => {
    const { maria, logger } = await open();
    expect((await maria('approve', body)).status).toBe(400);
    expect(logger.error).not.toHaveBeenCalled();
  });

  it('refuses a large body, whether or not it states its length', async () => {
    const { maria, url } = await open();
    const body = JSON.stringify({ id: 'x'.repeat(200_000) });
    expect((await maria('approve', body)).status).toBe(413);
    const chunked = await fetch(`${url}/api/approve`, {
      method: 'POST',
      headers: { cookie: 'user=maria', 'content-type': 'application/json' },
      body: new Blob([body]).stream(),
      duplex: 'half',
    });
    expect(chunked.status).toBe(413);
  });

  it('cannot be framed or cached, and runs no inline script', async () => {
    const { headers } = await fetch((await open()).url);
    expect(headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers.get('content-security-policy')).not.toContain('unsafe');
    expect(headers.get('x-frame-options')).toBe('DENY');
    expect(headers.get('cache-control')).toBe('no-store');
  });

  it('logs an internal error, and sends only its reference', async () => {
    const { maria, store, logger } = await open();
    const error = new Error('password authentication failed for db.internal');
    jest.spyOn(store, 'approvals').mockRejectedValue(error);
    const { status, body } = await maria('approvals');
    expect(status).toBe(500);
    expect(JSON.stringify(body)).not.toContain('db.internal');
    expect(logger.error).toHaveBeenCalledWith(
      expect.stringContaining(/reference \w+/.exec(body.error)![0]),
      error,
    );
  });
});
