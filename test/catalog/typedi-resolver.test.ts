import { Tool, typediResolver, Write } from 'toolgate';
import { Container, Inject, Service, Token } from 'typedi';
import { catalogOf, description } from './catalog-of';

const resolver = typediResolver();
const check = (target) => () => resolver.check!(target);
/** Registers a class as tsx does: with no type metadata. */
const bare = <T extends Function>(target: T): T => (Service()(target), target);

@Service()
class Erp {}

it("resolves the root container's one instance, with its dependencies", () => {
  const URL = new Token<string>();
  Container.set(URL, 'db');
  @Service()
  class Orders {
    constructor(
      readonly erp: Erp,
      @Inject(URL) readonly url: string,
      readonly retries: number = 3,
    ) {}
  }
  check(Orders)();
  expect(resolver.resolve(Orders, {} as any)).toBe(Container.get(Orders));
  expect(Container.get(Orders)).toEqual({ erp: Container.get(Erp), url: 'db', retries: 3 });
});

it('makes a missing @Service a start-up problem', () => {
  class Orders {
    @Tool({ description }) list() {}
  }
  expect(catalogOf([Orders], { resolver }).problems).toEqual([
    expect.stringMatching(/^Orders can't be built: .*Add @Service\(\)/),
  ]);
});

it('names a missing dependency and who needs it', () => {
  class Pool {}
  @Service()
  class Repository {
    constructor(readonly pool: Pool) {}
  }
  @Service()
  class Orders {
    constructor(readonly repository: Repository) {}
  }
  expect(check(Orders)).toThrow(
    /^Orders can't be built: constructor parameter 1 of Repository .*Pool.*Container\.set\(/,
  );
});

it('refuses a dependency that typedi would leave undefined', () => {
  @Service()
  class Orders {
    constructor(readonly mailer: { send(): void }) {}
  }
  expect(check(Orders)).toThrow(/parameter 1 of Orders has no class.*@Inject\(token\)/);
});

it('reports a constructor that throws, and a token with no value', () => {
  @Service()
  class Throws {
    constructor() {
      throw new Error('DATABASE_URL is not set');
    }
  }
  @Service()
  class Orders {
    @Inject('mailer') mailer!: object;
  }
  expect(check(Throws)).toThrow("Throws can't be built: DATABASE_URL is not set");
  expect(check(Orders)).toThrow(/Orders can't be built: .*"mailer"/);
  // typedi keeps the half-built instance, and would hand it out the second time.
  expect(check(Orders)).toThrow(/Orders can't be built: .*"mailer"/);
});

it('refuses a stand-in whose write mark the listed class lacks', () => {
  class Orders {
    @Tool({ description }) sync() {}
  }
  class LiveOrders extends Orders {
    @Write() override sync() {}
  }
  Container.set(Orders, new LiveOrders());
  expect(check(Orders)).toThrow(/gives a LiveOrders, whose @Write on sync/);
  Container.set(Orders, { sync() {} });
  expect(check(Orders)).not.toThrow();
});

it('refuses a stand-in that is stricter about who may call or what is shown', () => {
  class Orders {
    @Tool({ description }) list() {}
  }
  class Reworded extends Orders {
    @Tool({ description: 'Lists.' }) override list() {}
  }
  class ForManagers extends Orders {
    @Tool({ description, roles: ['manager'] }) override list() {}
  }
  Container.set(Orders, new Reworded());
  expect(check(Orders)).not.toThrow();
  Container.set(Orders, new ForManagers());
  expect(check(Orders)).toThrow('gives a ForManagers, whose @Tool({ roles }) on list would go unseen');
});

describe('without type metadata', () => {
  class Base {
    constructor(readonly erp: Erp) {}
  }

  it('refuses a class that would get the container in place of its dependency', () => {
    class Hidden {
      readonly #erp: Erp;
      constructor(erp: Erp) {
        this.#erp = erp;
      }
      erp = () => this.#erp;
    }
    expect(check(bare(Hidden))).toThrow(/Hidden has no type metadata.*tsx/);
    expect(check(bare(class Heir extends Base {}))).toThrow(/Heir has no type metadata/);
  });

  it('finds it in a dependency that was built earlier', () => {
    const Repository = bare(class Repository extends Base {});
    class Orders {}
    Inject(() => Repository)(Orders.prototype, 'repository');
    Container.get(bare(Orders));
    expect(check(Orders)).toThrow(/^Orders can't be built: Repository has no type metadata/);
  });

  it('accepts property injection, a factory and a ready instance', () => {
    class Injected {}
    Inject(() => Erp)(Injected.prototype, 'erp');
    class Made extends Base {}
    Service({ factory: () => new Made(new Erp()) })(Made);
    Container.set(Base, new Base(new Erp()));
    for (const target of [bare(Injected), Made, Base]) expect(check(target)).not.toThrow();
  });
});
