import {
  createParamDecorator,
  Inject,
  Injectable,
  Scope,
  SetMetadata,
  UnauthorizedException,
  UseGuards,
  type ExecutionContext,
} from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR, APP_PIPE, Reflector, REQUEST } from '@nestjs/core';
import { ApiTags } from '@nestjs/swagger';
import { Test } from '@nestjs/testing';
import { Arg, Tool, ToolRunner, Verdict, Write } from 'toolgate';
import { ToolgateModule } from 'toolgate/nest';
import { admin, asking, baseOptions, boot, clerk, description, problemsOf, Roles, RolesGuard } from './app';

@Injectable()
class OnMethod {
  @Tool({ description })
  @UseGuards(RolesGuard)
  @Roles('admin')
  secret() {
    return 'secret';
  }
}

@Injectable()
@UseGuards(RolesGuard)
@Roles('admin')
class OnClass {
  @Tool({ description })
  secret() {
    return 'secret';
  }
}

@Injectable()
class Overriding extends OnMethod {
  override secret() {
    return 'secret';
  }
}

const Wrapped: MethodDecorator = (_, __, descriptor: PropertyDescriptor) => {
  const inner = descriptor.value;
  descriptor.value = function () {
    return inner.call(this);
  };
};

@Injectable()
class Wrapping {
  @Wrapped
  @Tool({ description })
  @UseGuards(RolesGuard)
  @Roles('admin')
  secret() {
    return 'secret';
  }
}

@Injectable()
class MarkedOnly {
  @Tool({ description })
  @Roles('admin')
  secret() {
    return 'secret';
  }
}

@Injectable()
class TokenGuard {
  constructor(private readonly reflector: Reflector) {}
  canActivate(context: ExecutionContext) {
    if (this.reflector.get('public', context.getHandler())) return true;
    if (!context.switchToHttp().getRequest().headers.authorization) throw new UnauthorizedException();
    return true;
  }
}

const globalGuard = (useClass, scope?: Scope) => ({ provide: APP_GUARD, useClass, scope });

async function expectOnlyAdmins({ call }: Awaited<ReturnType<typeof boot>>) {
  expect(await call('secret', {}, clerk)).toMatchObject({
    outcome: 'denied',
    text: expect.stringContaining('not allowed'),
  });
  expect(await call('secret', {}, admin)).toMatchObject({ outcome: 'succeeded', text: 'secret' });
}

describe("a tool's own guards", () => {
  const binding = () => new Proxy(new OnMethod(), { get: (target, key) => target[key]?.bind(target) });

  test.each<[string, any]>([
    ['on the method', OnMethod],
    ['on the class', OnClass],
    ['under an override', Overriding],
    ['under a wrapping decorator', Wrapping],
    ['of a class from a factory', { provide: 'T', useFactory: () => new OnMethod() }],
    ['behind a proxy', { provide: 'T', useFactory: binding }],
    ['of a mocked provider', { provide: OnMethod, useValue: { secret: () => 'secret' } }],
    ['of a transient provider', { provide: 'T', useClass: OnClass, scope: Scope.TRANSIENT }],
  ])('an ordinary roles guard holds %s', async (_, provider) => {
    await expectOnlyAdmins(await boot({ providers: [provider] }));
  });

  test('hold on a ready instance', async () => {
    await expectOnlyAdmins(await boot({}, { tools: [new OnMethod()] }));
  });

  test('hold on a subclass that a scoped factory gives for its token', async () => {
    @UseGuards(RolesGuard)
    class Stricter extends MarkedOnly {}
    const provider = { provide: MarkedOnly, scope: Scope.REQUEST, useFactory: () => new Stricter() };
    await expectOnlyAdmins(await boot({ providers: [provider] }));
  });

  test.each(['class', 'factory'])(
    'may be request-scoped and read the input, on a %s provider',
    async (kind) => {
      @Injectable()
      class Owner {
        constructor(@Inject(REQUEST) private readonly request: any) {}
        async canActivate() {
          return this.request.params.owner === this.request.user.id;
        }
      }
      @Injectable()
      class Files {
        @Tool({ description })
        @UseGuards(Owner)
        files(@Arg('owner') owner: string) {
          return owner;
        }
      }
      const providers = [kind === 'class' ? Files : { provide: 'F', useFactory: () => new Files() }];
      const { call } = await boot({ providers });
      const results = await Promise.all(
        [clerk, admin].map((actor) => call('files', { owner: 'clerk' }, actor)),
      );
      expect(results.map(({ outcome }) => outcome)).toEqual(['succeeded', 'denied']);
    },
  );

  test('run before anyone is asked about a write, and again before it runs', async () => {
    let allowed = false;
    const paid = jest.fn();
    const policy = jest.fn(() => Verdict.confirm());
    @Injectable()
    class Payments {
      @Tool({ description })
      @Write()
      @UseGuards({ canActivate: () => allowed })
      pay() {
        paid();
      }
    }
    const { call, runner } = await boot({ providers: [Payments] }, { policy });
    expect((await call('pay')).outcome).toBe('denied');
    expect(policy).not.toHaveBeenCalled();

    allowed = true;
    const { run } = await call('pay');
    await runner.approve(run.pending[0].id, { by: clerk });
    allowed = false;
    expect((await runner.resume(run.id, { actor: clerk })).calls[0].outcome).toBe('denied');
    expect(paid).not.toHaveBeenCalled();
  });

  test("can be replaced with a testing module's overrideGuard", async () => {
    const module = await Test.createTestingModule({
      imports: [ToolgateModule.forRoot(baseOptions())],
      providers: [OnMethod],
    })
      .overrideGuard(RolesGuard)
      .useValue({ canActivate: () => true })
      .compile();
    expect((await module.get(ToolRunner).run({ input: asking('secret'), actor: clerk })).text).toBe('secret');
  });

  test("one that can't be built, and a parameter meant for the signed-in user, stop the start", async () => {
    @Injectable()
    class Needy {
      constructor(@Inject('MISSING') readonly missing: unknown) {}
    }
    const CurrentUser = createParamDecorator((_, context) => context.switchToHttp().getRequest().user.id);
    class Profile {
      @Tool({ description })
      @UseGuards(Needy)
      me(@CurrentUser() @Arg('id') id: string) {
        return id;
      }
    }
    expect(await problemsOf(boot({ providers: [{ provide: 'P', useValue: new Profile() }] }))).toEqual([
      expect.stringMatching(/^Profile\.me: parameter 1 .*@ToolCtx/),
      expect.stringMatching(/^The guard Needy can't be built.*MISSING/s),
    ]);
  });
});

describe('global enhancers', () => {
  test('those for HTTP leave tools alone', async () => {
    @Injectable()
    @ApiTags('plain')
    class Plain {
      @Tool({ description })
      echo(@Arg('text') text: string) {
        return text;
      }
    }
    const touched = jest.fn();
    const providers = [
      Plain,
      globalGuard(TokenGuard),
      { provide: APP_INTERCEPTOR, useValue: { intercept: touched } },
      { provide: APP_PIPE, useValue: { transform: touched } },
      { provide: APP_FILTER, useValue: { catch: touched } },
    ];
    const { call } = await boot({ providers });
    expect(await call('echo', { text: 'hi' })).toMatchObject({ outcome: 'succeeded', text: 'hi' });
    expect(touched).not.toHaveBeenCalled();
  });

  test.each([OnMethod, OnClass, Overriding])(
    "%p's own roles guard works beside a global token guard",
    async (tools) => {
      const { getMetadata } = Reflect;
      await expectOnlyAdmins(await boot({ providers: [tools, globalGuard(TokenGuard)] }));
      expect(Reflect.getMetadata).toBe(getMetadata);
    },
  );

  test.each<[string, any[], any]>([
    ['APP_GUARD', [globalGuard(RolesGuard)], undefined],
    ['a request-scoped APP_GUARD', [globalGuard(RolesGuard, Scope.REQUEST)], undefined],
    ['useGlobalGuards', [], (app) => app.useGlobalGuards(new RolesGuard(new Reflector()))],
  ])(
    '@Roles with its guard only in %s stops the start, until `guards` lists it',
    async (_, globals, beforeInit) => {
      const metadata = { providers: [MarkedOnly, globalGuard(TokenGuard), ...globals] };
      expect(await problemsOf(boot(metadata, { httpOnlyGuards: [TokenGuard] }, beforeInit))).toEqual([
        expect.stringMatching(
          /^MarkedOnly\.secret has metadata \("roles"\).*tools: RolesGuard\..*`guards`.*`httpOnlyGuards`/,
        ),
      ]);
      await expectOnlyAdmins(await boot(metadata, { guards: [RolesGuard] }, beforeInit));
    },
  );

  test('`guards` holds in a process that never made the guard global', async () => {
    await expectOnlyAdmins(await boot({ providers: [MarkedOnly] }, { guards: [RolesGuard] }));
  });

  test('an unrelated guard on the tool does not hide an unchecked @Roles', async () => {
    @Injectable()
    @UseGuards({ canActivate: () => true })
    class Mixed extends MarkedOnly {}
    const providers = [Mixed, globalGuard(RolesGuard)];
    const { call, errors } = await boot({ providers });
    expect(await call('secret')).toMatchObject({
      outcome: 'failed',
      text: expect.not.stringMatching(/secret|roles/),
    });
    expect(errors).toEqual([expect.stringMatching(/Mixed\.secret has metadata \("roles"\)/)]);
  });

  test('metadata that is not for guards is fine once the global guards are declared', async () => {
    @Injectable()
    class Audited {
      @Tool({ description })
      @SetMetadata('audit', true)
      look() {
        return 'seen';
      }
    }
    const { call } = await boot(
      { providers: [Audited, globalGuard(TokenGuard)] },
      { httpOnlyGuards: [TokenGuard] },
    );
    expect((await call('look')).text).toBe('seen');
  });
});
