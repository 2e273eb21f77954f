import { Controller, Inject, Injectable, Module, Scope, UseGuards } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { Arg, Tool, ToolRunner, Verdict, Write, type PolicyCall } from 'toolgate';
import { getRunnerToken, InjectRunner, ToolgateModule } from 'toolgate/nest';
import { asking, baseOptions, boot, clerk, description, problemsOf, Roles, RolesGuard } from './app';

@Injectable()
class Orders {
  constructor(@Inject('REGION') readonly region: string) {}

  @Tool({ description })
  where() {
    return this.region;
  }
}

@Injectable()
class Mail {
  @Tool({ description })
  @Write()
  sendMail(@Arg('to') to: string) {
    return `sent to ${to}`;
  }
}

const region = (useValue: string) => ({ provide: 'REGION', useValue });
const names = (runner: ToolRunner) => runner.definitions(clerk).map((tool: any) => tool.name);

@Module({ providers: [region('eu'), Orders] })
class Europe {}
@Module({ providers: [region('us'), Orders] })
class America {}

describe('discovery', () => {
  const traced = (orders: Orders) =>
    new Proxy(orders, {
      get: (target, key) => (key === 'where' ? () => `${target.where()} traced` : target[key]),
    });

  test.each<[string, any[], string]>([
    ['its class', [Orders], 'eu'],
    ['a token', [{ provide: 'ORDERS', useClass: Orders }], 'eu'],
    ['an async factory', [{ provide: Symbol('orders'), useFactory: async () => new Orders('made') }], 'made'],
    ['a value', [{ provide: 'ORDERS', useValue: new Orders('value') }], 'value'],
    ['an alias', [{ provide: 'ALIAS', useExisting: Orders }, Orders], 'eu'],
    [
      'a factory that hands it on',
      [Orders, { provide: 'SAME', useFactory: (o) => o, inject: [Orders] }],
      'eu',
    ],
    ['a proxy', [Orders, { provide: 'TRACED', useFactory: traced, inject: [Orders] }], 'eu traced'],
    [
      'an alias whose token alone has the tools',
      [
        { provide: 'REAL', useValue: { where: () => 'real' } },
        { provide: Orders, useExisting: 'REAL' },
      ],
      'real',
    ],
    ['a mock', [{ provide: Orders, useValue: { where: () => 'mock' } }], 'mock'],
    [
      'a scoped factory',
      [{ provide: Orders, scope: Scope.REQUEST, useFactory: () => new Orders('new') }],
      'new',
    ],
  ])('finds a provider behind %s once', async (_, providers, text) => {
    const { runner, call } = await boot({ providers: [region('eu'), ...providers] });
    expect(names(runner)).toEqual(['where']);
    expect(await call('where')).toMatchObject({ outcome: 'succeeded', text });
  });

  test('passes over providers that are empty or refuse to be looked at', async () => {
    const shy = new Proxy({}, { getPrototypeOf: () => JSON.parse('outside a request') });
    const odd = [null, 0, Object.create(null), () => 1].map((useValue, i) => ({
      provide: `odd${i}`,
      useValue,
    }));
    const { runner } = await boot({ providers: [Mail, ...odd, { provide: 'shy', useFactory: () => shy }] });
    expect(names(runner)).toEqual(['send_mail']);
  });

  test("a subclass's @Write is never run as its token's read", async () => {
    const ran = jest.fn();
    @Injectable()
    class Moving extends Orders {
      @Write()
      override where() {
        return ran();
      }
    }
    const options = { tools: [Orders], policy: () => Verdict.deny('No.') };
    const byClass = await boot({ providers: [region('eu'), { provide: Orders, useClass: Moving }] }, options);
    expect((await byClass.call('where')).outcome).toBe('denied');

    const factory = { provide: Orders, scope: Scope.REQUEST, useFactory: () => new Moving('eu') };
    const moving = new Moving('eu');
    const forwarding = { provide: Orders, useValue: new Proxy({}, { get: (_, key) => moving[key] }) };
    for (const provider of [factory, forwarding]) {
      const { call, errors } = await boot({ providers: [provider] }, options);
      expect((await call('where')).outcome).toBe('failed');
      expect(errors).toEqual([expect.stringMatching(/Moving, whose @Write on where/)]);
    }
    expect(ran).not.toHaveBeenCalled();
  });

  describe('a class that implements its token without extending it', () => {
    @Injectable()
    class Guarded {
      @UseGuards(RolesGuard)
      @Roles('admin')
      where() {
        return 'secret';
      }
    }
    const lost = expect.stringMatching(/Guarded\.where has \(RolesGuard, "roles"\).*Orders\.where/);

    test.each<any>([
      [[{ provide: Orders, useClass: Guarded }]],
      [[Guarded, { provide: Orders, useExisting: Guarded }]],
    ])('stops the start if its guards would be lost: %#', async (providers) => {
      expect(await problemsOf(boot({ providers }))).toEqual([lost]);
    });

    test('fails the call if a scoped factory gives it', async () => {
      const factory = { provide: Orders, scope: Scope.REQUEST, useFactory: () => new Guarded() };
      const { call, errors } = await boot({ providers: [factory] });
      expect((await call('where')).outcome).toBe('failed');
      expect(errors).toEqual([lost]);
    });

    test("stops the start if the token's @Write would be lost", async () => {
      @Injectable()
      class Smtp {
        @Tool({ description })
        sendMail(@Arg('to') to: string) {
          return to;
        }
      }
      expect(await problemsOf(boot({ providers: [{ provide: Mail, useClass: Smtp }] }))).toEqual([
        expect.stringMatching(/Mail\.sendMail has \("@Write"\).*Smtp\.sendMail/),
      ]);
    });
  });

  test('does not take a second instance, derived from the first, for a proxy of it', async () => {
    const derived = { provide: 'ALL', inject: [Orders], useFactory: () => new Orders('everywhere') };
    expect(await problemsOf(boot({ providers: [region('eu'), Orders, derived] }))).toEqual([
      expect.stringMatching(/Orders is provided more than once/),
    ]);
  });

  test('finds a tool on a controller', async () => {
    @Controller()
    class Health {
      @Tool({ description })
      health() {
        return 'up';
      }
    }
    const { call } = await boot({ controllers: [Health] });
    expect((await call('health')).text).toBe('up');
  });

  test('refuses to choose between two providers of a class, until `tools` names a module', async () => {
    const imports = [Europe, America];
    expect(await problemsOf(boot({ imports }))).toEqual([
      expect.stringMatching(/Orders is provided more than once \(Orders in Europe; Orders in America\)/),
    ]);
    const { call } = await boot({ imports }, { tools: [America] });
    expect((await call('where')).text).toBe('us');
  });

  test('takes a token, an alias and a ready instance in `tools`', async () => {
    const providers = [
      region('eu'),
      { provide: 'O', useClass: Orders },
      { provide: 'ALIAS', useExisting: 'O' },
    ];
    const { runner, call } = await boot({ providers }, { tools: ['O', 'ALIAS', new Mail()] });
    expect(new Set(names(runner))).toEqual(new Set(['send_mail', 'where']));
    expect((await call('send_mail', { to: 'a' })).text).toBe('sent to a');
  });

  test('lists every problem in one start-up error', async () => {
    class Rules {
      decide() {
        return Verdict.allow();
      }
    }
    @Injectable()
    class Broken {
      @Write()
      erase() {}
    }
    const options = { tools: [Mail, Broken, 'REGION'], policy: Rules, guards: [undefined as any] };
    const problems = await problemsOf(boot({ providers: [Broken, region('eu')] }, options));
    expect(problems).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Mail is given in `tools`, but no module provides it/),
        expect.stringMatching(/^"REGION" is in `tools`, but provides no class/),
        expect.stringMatching(/^Rules is given in `policy`/),
        expect.stringMatching(/^`guards` must be a list/),
        expect.stringMatching(/^Broken\.erase/),
      ]),
    );
  });

  test('refuses to start with no tool', async () => {
    expect(await problemsOf(boot({}))).toContainEqual(
      expect.stringMatching(/No provider of the app has a @Tool/),
    );
  });
});

describe('injection', () => {
  @Injectable()
  class Assistant {
    constructor(readonly runner: ToolRunner) {}

    @Tool({ description })
    countTools() {
      return this.runner.definitions(clerk).length;
    }
  }

  test('a provider may inject the runner, have tools and be injected into the options', async () => {
    @Module({ providers: [Assistant, Mail], exports: [Assistant] })
    class Feature {}
    const useFactory = async (assistant: Assistant) => ({
      ...baseOptions(),
      system: assistant.constructor.name,
    });
    const toolgate = ToolgateModule.forRootAsync({ imports: [Feature], inject: [Assistant], useFactory });
    const { call, runner } = await boot({ imports: [toolgate] }, null);
    expect(runner).toBeInstanceOf(ToolRunner);
    expect(runner.name).toBe('test');
    expect((await call('count_tools')).text).toBe('2');
  });

  test('a policy is a provider', async () => {
    @Injectable()
    class Rules {
      constructor(@Inject('REGION') private readonly region: string) {}
      decide(call: PolicyCall) {
        return Verdict.deny(`No ${call.tool} in ${this.region}.`);
      }
    }
    const { call } = await boot({ providers: [Mail, Rules, region('eu')] }, { policy: Rules });
    expect(await call('send_mail', { to: 'a' })).toMatchObject({
      outcome: 'denied',
      text: expect.stringContaining('No send_mail in eu.'),
    });
  });

  test('works in a testing module that was only compiled', async () => {
    const imports = [ToolgateModule.forRoot(baseOptions()), Europe];
    const module = await Test.createTestingModule({ imports })
      .overrideProvider('REGION')
      .useValue('fake')
      .compile();
    expect((await module.get(ToolRunner).run({ input: asking('where'), actor: clerk })).text).toBe('fake');
  });

  test('a runner that was called before a factory had given its tools stops the start', async () => {
    const early = {
      provide: 'EARLY',
      inject: [ToolRunner],
      useFactory: async (runner: ToolRunner) => {
        await new Promise(setImmediate);
        return runner.definitions(clerk);
      },
    };
    const late = { provide: 'LATE', inject: ['EARLY'], useFactory: () => new Orders('eu') };
    expect(await problemsOf(boot({ providers: [Mail, early, late] }))).toEqual([
      expect.stringMatching(/used before Orders was provided.*onModuleInit/),
    ]);
  });

  const two = () => [
    Europe,
    ToolgateModule.forRoot({ ...baseOptions(), name: 'orders', tools: [Orders] }),
    ToolgateModule.forRootAsync({
      name: 'mail',
      useFactory: () => ({ ...baseOptions(), name: undefined, tools: [Mail] }),
    }),
  ];

  test('named runners each take their own providers', async () => {
    @Injectable()
    class Desk {
      @InjectRunner('mail') mail!: ToolRunner;
      constructor(@InjectRunner('orders') readonly orders: ToolRunner) {}
    }
    const { app, runner } = await boot({ imports: two(), providers: [Mail, Desk] }, null);
    const { mail, orders } = app.get(Desk);
    expect([mail.name, names(mail), orders.name, names(orders)]).toEqual([
      'mail',
      ['send_mail'],
      'orders',
      ['where'],
    ]);
    expect(app.get(getRunnerToken('mail'))).toBe(mail);
    expect(() => runner.definitions(clerk)).toThrow(/@InjectRunner/);
  });

  test('a plain ToolRunner among several, and a name used twice, stop the start', async () => {
    const again = ToolgateModule.forRoot({ ...baseOptions(), name: 'mail', tools: [Mail] });
    expect(
      await problemsOf(boot({ imports: [...two(), again], providers: [Mail, Assistant] }, null)),
    ).toEqual([
      expect.stringMatching(/Two ToolgateModules are named "mail"/),
      expect.stringMatching(/^Assistant in .* asks for ToolRunner.*@InjectRunner/),
    ]);
  });
});
