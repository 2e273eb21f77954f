// An app with the usual global enhancers, driven over HTTP on Express and on Fastify. check-nest.js runs it.
import assert from 'node:assert/strict';
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Catch,
  Controller,
  Inject,
  Injectable,
  Module,
  NotFoundException,
  Query,
  Req,
  Scope,
  SetMetadata,
  Sse,
  UseFilters,
  UseGuards,
  UseInterceptors,
  UsePipes,
  ValidationPipe,
  type ArgumentsHost,
  type CallHandler,
  type ExecutionContext,
} from '@nestjs/common';
import {
  APP_GUARD,
  BaseExceptionFilter,
  ContextIdFactory,
  NestFactory,
  Reflector,
  REQUEST,
  type AbstractHttpAdapter,
  type ContextId,
} from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Transform } from 'class-transformer';
import { IsInt } from 'class-validator';
import { map } from 'rxjs';
import { Arg, memoryStore, Tool, ToolRunner, Verdict, Write, type Actor } from 'toolgate';
import { createInbox } from 'toolgate/inbox';
import {
  InjectRunner,
  streamRun,
  ToolgateModule,
  type ChatEvent,
  type ToolgateOptions,
  type ToolRequest,
} from 'toolgate/nest';
import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';

const USERS: Record<string, Actor> = {
  agent: { id: 'agent', roles: ['agent'], tenant: 'acme' },
  manager: { id: 'manager', roles: ['manager'], tenant: 'acme' },
  outsider: { id: 'outsider', roles: [], tenant: 'globex' },
};
const authenticate = (request: IncomingMessage) => USERS[request.headers.authorization ?? ''];
const description = 'A tool of the sample app.';
const Roles = (...roles: string[]) => SetMetadata('roles', roles);

@Injectable()
class TokenGuard {
  canActivate(context: ExecutionContext) {
    const request = context.switchToHttp().getRequest();
    request.user = authenticate(request);
    return request.user !== undefined;
  }
}

@Injectable()
class RolesGuard {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext) {
    const roles = this.reflector.getAllAndOverride<string[] | undefined>('roles', [
      context.getHandler(),
      context.getClass(),
    ]);
    const { user } = context.switchToHttp().getRequest();
    return !roles || roles.some((role) => user.roles.includes(role));
  }
}

class OutOfStock extends Error {}

@Catch(OutOfStock)
class StockFilter {
  catch(_: OutOfStock, host: ArgumentsHost) {
    host.switchToHttp().getResponse().status(409).send({ message: 'Out of stock.' });
  }
}

@Catch()
class AllExceptions extends BaseExceptionFilter {}

@Injectable()
class Shout {
  intercept(_: ExecutionContext, next: CallHandler<string>) {
    return next.handle().pipe(map((text) => text.toUpperCase()));
  }
}

@Injectable()
class Database {
  readonly log: string[] = [];

  onModuleDestroy() {
    this.log.push('closed');
  }
}

@Injectable({ scope: Scope.REQUEST, durable: true })
class Connection {
  constructor(@Inject(REQUEST) readonly request: ToolRequest) {}
}

class RefundDto {
  @Transform(({ value }) => value * 100) @IsInt() cents!: number;
}

@Injectable()
class Billing {
  constructor(
    @Inject(REQUEST) private readonly request: ToolRequest,
    private readonly connection: Connection,
    private readonly database: Database,
    readonly runner: ToolRunner,
  ) {}

  @Tool({ description })
  @UseInterceptors(Shout)
  whoami() {
    return `${this.request.user?.id} at ${this.connection.request.user?.tenant}`;
  }

  @Tool({ description })
  @Write()
  @Roles('agent')
  @UsePipes(new ValidationPipe({ transform: true }))
  async refund({ cents }: RefundDto) {
    this.database.log.push('refunding');
    await sleep(100);
    this.database.log.push(`${cents} for ${this.request.user?.id}`);
  }
}

class Stock {
  @Tool({ description })
  @UseGuards(RolesGuard)
  @UseFilters(AllExceptions, StockFilter)
  @Roles('agent')
  reserve(@Arg('item') item: string) {
    throw item === 'tea' ? new OutOfStock() : new NotFoundException(`There is no ${item}.`);
  }
}

@Injectable()
class RefundPolicy {
  decide() {
    return Verdict.escalate({ role: 'manager' });
  }
}

@Controller()
class Chat {
  constructor(@InjectRunner('shop') private readonly runner: ToolRunner) {}

  @Sse('chat')
  chat(@Req() request: { user: Actor }, @Query('input') input: string) {
    return streamRun(this.runner, { actor: request.user, input });
  }
}

function createApp(adapter: AbstractHttpAdapter, options: Partial<ToolgateOptions>) {
  // The user's message names the call to make, and the reply repeats its result.
  const { client } = scriptedClaude((request) => {
    const [result] = lastResults(request);
    const content = request.messages[0]?.content;
    const [tool, input] = JSON.parse(typeof content === 'string' ? content : String(content?.[0]?.text));
    return result ? result.text : toolCall(tool, input);
  });

  @Module({
    imports: [
      ToolgateModule.forRootAsync({
        name: 'shop',
        useFactory: () => ({
          client,
          model: 'claude-opus-5-6',
          store: memoryStore(),
          policy: RefundPolicy,
          ...options,
        }),
      }),
    ],
    controllers: [Chat],
    providers: [
      Billing,
      Connection,
      Database,
      RefundPolicy,
      { provide: 'STOCK', useFactory: () => new Stock() },
      { provide: 'BILLING', useExisting: Billing },
      { provide: APP_GUARD, useClass: TokenGuard },
      { provide: APP_GUARD, useClass: RolesGuard },
    ],
  })
  class AppModule {}
  return NestFactory.create(AppModule, adapter, {
    logger: ['error'],
    abortOnError: false,
    forceCloseConnections: true,
  });
}

async function approveInInbox(url: string, id: string | undefined) {
  for (const address of [`${url}/inbox`, `${url}/inbox/`]) {
    const page = await fetch(address);
    assert.equal(page.headers.get('x-frame-options'), 'DENY');
    const script = /src="([^"]+)"/.exec(await page.text())?.[1];
    const file = await fetch(new URL(String(script), address));
    assert.match(String(file.headers.get('content-type')), /javascript/);
  }

  const manager = { authorization: 'manager', 'content-type': 'application/json' };
  const list = async (headers: Record<string, string>) =>
    (await fetch(`${url}/inbox/api/approvals?view=open`, { headers })).text();
  assert.match(await list(manager), /"text":"1200"/);
  assert.equal(await list({ authorization: 'outsider' }), '{"items":[]}');

  const approve = async (headers: object, more: object = {}) => {
    const post = {
      method: 'POST',
      headers: { ...manager, ...headers },
      body: JSON.stringify({ id, ...more }),
    };
    return (await fetch(`${url}/inbox/api/approve`, post)).status;
  };
  assert.equal(await approve({ authorization: 'nobody' }), 401);
  assert.equal(await approve({ origin: 'https://elsewhere.example' }), 403);
  assert.equal(await approve({ authorization: 'agent' }), 404);
  assert.equal(await approve({}, { padding: 'x'.repeat(20_000) }), 413);
  assert.deepEqual(await Promise.all([approve({}), approve({})]), [200, 200]);
}

async function check(Adapter: new () => AbstractHttpAdapter) {
  const unguarded = await createApp(new Adapter(), {});
  await assert.rejects(unguarded.init(), /Billing\.refund has metadata \("roles"\).*RolesGuard/);

  const app = await createApp(new Adapter(), { guards: [RolesGuard] });
  app.useGlobalPipes(new ValidationPipe({ transform: true }));
  app.useGlobalInterceptors({
    intercept(context, next) {
      const { statusCode } = context.switchToHttp().getResponse();
      return next.handle().pipe(map((data) => ({ statusCode, data })));
    },
  });
  app.setGlobalPrefix('api');
  app.use('/inbox', createInbox({ runner: app.get(ToolRunner), authenticate }));
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();

  async function ask(authorization: string, tool: string, input: object = {}) {
    const query = new URLSearchParams({ input: JSON.stringify([tool, input]) });
    const response = await fetch(`${url}/api/chat?${query.toString()}`, { headers: { authorization } });
    const stream = await response.text();
    assert.match(stream, /^event: request\nid: 1\nretry: 2147483647$/m);
    const last: ChatEvent = JSON.parse(stream.split('data: ').at(-1) ?? '');
    assert.ok(last.type === 'done', JSON.stringify(last));
    return last;
  }

  const names = await Promise.all(
    ['agent', 'outsider'].map(async (user) => (await ask(user, 'whoami')).text),
  );
  assert.deepEqual(names, ['AGENT AT ACME', 'OUTSIDER AT GLOBEX']);
  assert.equal((await ask('agent', 'reserve', { item: 'tea' })).text, 'Out of stock.');
  assert.equal((await ask('agent', 'reserve', { item: 'ink' })).text, 'There is no ink.');
  assert.match((await ask('outsider', 'reserve', { item: 'tea' })).text, /not allowed/);
  assert.match((await ask('outsider', 'refund', { cents: 12 })).text, /not allowed/);

  const [approval] = (await ask('agent', 'refund', { cents: 12 })).pending;
  await approveInInbox(url, approval?.id);

  const { log } = app.get(Database);
  while (log.length === 0) await sleep(5);
  await app.close();
  assert.deepEqual(log, ['refunding', '1200 for agent', 'closed']);
  console.log(`  ${Adapter.name}: ok`);
}

// Everyone in one tree, as happens when a strategy keys on a header that is missing.
const tree: ContextId = ContextIdFactory.create();
ContextIdFactory.apply({ attach: (contextId) => (info) => (info.isTreeDurable ? tree : contextId) });

setTimeout(() => assert.fail('The app did not finish, or left something running.'), 60_000).unref();
void check(ExpressAdapter).then(() => check(FastifyAdapter));
