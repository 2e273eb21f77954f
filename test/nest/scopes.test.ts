import { inspect } from 'node:util';
import { ForbiddenException, Inject, Injectable, Scope, UseGuards } from '@nestjs/common';
import { ContextIdFactory, ModuleRef, REQUEST, type ContextId } from '@nestjs/core';
import { memoryStore, Tool, Verdict, Write } from 'toolgate';
import type { ToolRequest } from 'toolgate/nest';
import { admin, boot, clerk, description, signal } from './app';

const actorOf = (tenant: string, id = 'u') => ({ id, tenant });

@Injectable({ scope: Scope.REQUEST })
class Session {
  constructor(@Inject(REQUEST) readonly request: ToolRequest) {}
}

@Injectable()
class Ledger {
  constructor(private readonly session: Session) {}

  @Tool({ description })
  @Write()
  book() {
    return this.session.request.user;
  }
}

test('a write approved in another app runs with the requester in REQUEST.user', async () => {
  const options = { store: memoryStore(), policy: () => Verdict.escalate({ role: 'admin' }) };
  const first = await boot({ providers: [Session, Ledger] }, options);
  const { run } = await first.call('book');
  await first.app.close();

  const { runner } = await boot({ providers: [Session, Ledger] }, options);
  await runner.approve(run.pending[0].id, { by: admin });
  await runner.admin.recover();
  expect(JSON.parse((await runner.get(run.id, { actor: clerk })).text)).toEqual(clerk);
});

test('toRequest gives providers the shape of user that the app has', async () => {
  const toRequest = async (actor) => ({ user: { sub: actor.id } });
  const { call } = await boot({ providers: [Session, Ledger] }, { toRequest });
  expect((await call('book')).text).toBe('{"sub":"clerk"}');
});

describe('a field that only a real request has', () => {
  const found = jest.fn();
  @Injectable()
  class Invoices {
    constructor(@Inject(REQUEST) private readonly request: any) {}
    @Tool({ description })
    list() {
      found({ where: { orgId: this.request.user.orgId } });
    }
    @Tool({ description })
    @UseGuards({ canActivate: (context) => !context.switchToHttp().getRequest().user.suspended })
    count() {
      found();
    }
    @Tool({ description })
    total() {
      found({ where: { orgId: this.request.organizationId } });
    }
    @Tool({ description })
    origin() {
      return [this.request.tenantId, this.request.ip];
    }
    @Tool({ description })
    me() {
      const { user } = this.request;
      return [user, inspect(user), { ...user }, user.tenant];
    }
  }
  beforeEach(() => found.mockClear());

  test.each([
    ['list', 'user.orgId'],
    ['count', 'user.suspended'],
    ['total', 'organizationId'],
  ])('is an error in %s, never undefined', async (tool, field) => {
    const { call, errors } = await boot({ providers: [Invoices] });
    expect((await call(tool)).outcome).toBe('failed');
    expect(errors).toEqual([expect.stringMatching(`request.${field} was read.*toRequest`)]);
    expect(found).not.toHaveBeenCalled();
  });

  test('comes from toRequest', async () => {
    const toRequest = ({ tenant }) => ({ user: { orgId: tenant }, organizationId: tenant });
    const { call } = await boot({ providers: [Invoices] }, { toRequest } as any);
    await call('list');
    await call('total');
    expect(found.mock.calls).toEqual(Array(2).fill([{ where: { orgId: 'acme' } }]));
  });

  test("is the actor's tenant for tenantId, and undefined where it names no owner", async () => {
    const { call } = await boot({ providers: [Invoices] });
    expect((await call('origin')).text).toBe('["acme",null]');
    expect((await call('origin', {}, { id: 'u' })).outcome).toBe('failed');
  });

  test('does not get in the way of copying, logging or returning the user', async () => {
    const { call } = await boot({ providers: [Invoices] });
    const user = { id: 'u', roles: [] };
    expect(JSON.parse((await call('me', {}, { id: 'u' })).text)).toEqual([user, inspect(user), user, null]);
  });
});

test('a 4xx from toRequest denies the call', async () => {
  const toRequest = () => Promise.reject(new ForbiddenException('This account is closed.'));
  const { call } = await boot({ providers: [Session, Ledger] }, { toRequest });
  expect(await call('book')).toMatchObject({
    outcome: 'denied',
    text: expect.stringContaining('account is closed'),
  });
});

test('a request-scoped policy sees the actor', async () => {
  @Injectable()
  class Rules {
    constructor(private readonly session: Session) {}
    decide() {
      return this.session.request.user?.id === 'admin' ? Verdict.allow() : Verdict.deny('No.');
    }
  }
  const { call } = await boot({ providers: [Session, Ledger, Rules] }, { policy: Rules });
  const results = await Promise.all([call('book', {}, admin), call('book', {}, clerk)]);
  expect(results.map(({ outcome }) => outcome)).toEqual(['succeeded', 'denied']);
});

test.each(['REQUEST', 'TRANSIENT'] as const)(
  'tenants inside a %s provider at once stay apart',
  async (scope) => {
    const tenants = ['a', 'b', 'c', 'd'];
    const allInside = signal();
    let inside = 0;
    @Injectable({ scope: Scope[scope] })
    class Reports {
      constructor(private readonly session: Session) {}
      @Tool({ description })
      async tenant() {
        if (++inside === tenants.length) allInside.resolve();
        await allInside.promise;
        return this.session.request.user?.tenant;
      }
    }
    const { call } = await boot({ providers: [Session, Reports] });
    const results = await Promise.all(tenants.map((tenant) => call('tenant', {}, actorOf(tenant))));
    expect(results.map(({ text }) => text)).toEqual(tenants);
  },
);

test('a transient provider is new for each call', async () => {
  @Injectable({ scope: Scope.TRANSIENT })
  class Counter {
    private calls = 0;
    @Tool({ description })
    count() {
      return ++this.calls;
    }
  }
  const { call } = await boot({ providers: [Counter] });
  expect([(await call('count')).text, (await call('count')).text]).toEqual(['1', '1']);
});

test("ContextIdFactory.getByRequest finds the call's own scope", async () => {
  @Injectable()
  class Lookup {
    constructor(
      private readonly session: Session,
      private readonly moduleRef: ModuleRef,
    ) {}
    @Tool({ description })
    async same() {
      return (
        this.session ===
        (await this.moduleRef.resolve(Session, ContextIdFactory.getByRequest(this.session.request)))
      );
    }
  }
  const { call } = await boot({ providers: [Session, Lookup] });
  expect((await call('same')).text).toBe('true');
});

describe('durable providers', () => {
  let built = 0;
  @Injectable({ scope: Scope.REQUEST, durable: true })
  class Connection {
    readonly serial = ++built;
    constructor(@Inject(REQUEST) readonly request: any) {}
  }
  @Injectable()
  class Data {
    constructor(private readonly connection: Connection) {}
    @Tool({ description })
    whose() {
      const { serial, request } = this.connection;
      return `${serial} ${request.payloadOf ?? `${request.user.tenant}/${request.user.id}`}`;
    }
  }

  function keyTreesOn(header: string, withPayload: boolean) {
    const trees = new Map<unknown, ContextId>();
    ContextIdFactory.apply({
      attach(contextId, request: any) {
        const tenantId = request.headers[header];
        if (!trees.has(tenantId)) trees.set(tenantId, ContextIdFactory.create());
        const resolve = (info) => (info.isTreeDurable ? trees.get(tenantId)! : contextId);
        return withPayload ? { resolve, payload: { payloadOf: tenantId } } : resolve;
      },
    });
  }
  beforeEach(() => void (built = 0));
  afterEach(() => ContextIdFactory.apply(undefined as any));

  async function seenBy(...actors) {
    const { call } = await boot({ providers: [Connection, Data] });
    const texts: string[] = [];
    for (const actor of actors) texts.push((await call('whose', {}, actor)).text);
    return texts;
  }

  test("last for a tenant under the strategy of Nest's manual", async () => {
    keyTreesOn('x-tenant-id', true);
    expect(await seenBy(actorOf('a'), actorOf('b'), actorOf('a', 'other'))).toEqual(['1 a', '2 b', '1 a']);
  });

  test('are not shared when the strategy keys on a header that no tool call has', async () => {
    keyTreesOn('x-org', false);
    const seen = await seenBy(actorOf('a'), actorOf('b'), actorOf('a', 'other'), actorOf('a'));
    expect(seen).toEqual(['1 a/u', '2 b/u', '3 a/other', '1 a/u']);
  });

  test('a strategy that throws stops only the tools that need it', async () => {
    ContextIdFactory.apply({ attach: () => JSON.parse('no header') });
    const { call } = await boot({ providers: [Connection, Data, Session, Ledger] });
    expect([(await call('whose')).outcome, (await call('book')).outcome]).toEqual(['failed', 'succeeded']);
  });
});
