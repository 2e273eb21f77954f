import { accepted, dtoWith, inputOf, wireOf } from './inputs';
import { randomUUID } from 'node:crypto';
import { Expose, Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
import fc from 'fast-check';
import { Describe, JsonSchema } from 'toolgate';

const throughText = (value) => JSON.parse(JSON.stringify(value));

/** Each call is a new deploy: the same DTO, in classes that have nothing to do with the last ones. */
function deploy(source = 'chat') {
  class Card {
    @Describe('Last four digits') @v.IsString() last4!: string;
    masked() {
      return `****${this.last4}`;
    }
  }
  class Bank {
    @v.IsString() iban!: string;
  }
  class Refund {
    @v.IsUUID() id: string = randomUUID();
    @Describe('In cents')
    @Expose({ name: 'amount' })
    @Transform(({ value }) => value * 100)
    @v.IsInt()
    amountCents!: number;
    @v.IsOptional() @v.IsString() note?: string;
    @v.IsDate() due!: Date;
    @v.Allow() ledgerId!: bigint;
    @Describe('Labels') @v.IsString({ each: true }) tags: string[] = [];
    @v.ValidateNested({ each: true })
    @Type(() => Object, {
      discriminator: {
        property: 'kind',
        subTypes: [
          { name: 'card', value: Card },
          { name: 'bank', value: Bank },
        ],
      },
    })
    methods!: (Card | Bank)[];
    source = source;
  }
  for (const type of [Card, Bank, Refund])
    Object.defineProperty(type, 'name', { value: `${type.name}_${source}` });
  return { Card, Bank, Refund, spec: inputOf(Refund) };
}
const raw = {
  amount: 5,
  due: '2030-01-01T00:00:00Z',
  ledgerId: '9007199254740993',
  methods: [
    { kind: 'card', last4: '1234' },
    { kind: 'bank', iban: 'DE1' },
  ],
};

describe('a stored input', () => {
  const before = deploy();
  const value = accepted(before.spec, raw);
  const stored = throughText(before.spec.store(value));

  it('comes back in renamed classes, with its random default, one transform and no new default', () => {
    const after = deploy('mail');
    const restored: any = after.spec.restore(stored);
    expect(after.spec.shape).toBe(before.spec.shape);
    expect(restored).toBeInstanceOf(after.Refund);
    expect(restored).toMatchObject({
      id: value.id,
      amountCents: 500,
      source: 'chat',
      due: new Date(raw.due),
    });
    expect(restored.ledgerId).toBe(9007199254740993n);
    expect(restored.methods[0].masked()).toBe('****1234');
    expect(restored.methods[1]).toBeInstanceOf(after.Bank);
    expect(Object.keys(restored)).toEqual(Object.keys(value));
  });

  it('shows every value, with labels, descriptions and the chosen class', () => {
    const { input, fields } = before.spec.show(stored);
    expect(fields).toEqual([
      { path: 'id', label: 'ID', value: value.id },
      { path: 'amountCents', label: 'Amount cents', description: 'In cents', value: 500 },
      { path: 'due', label: 'Due', value: '2030-01-01T00:00:00.000Z' },
      { path: 'ledgerId', label: 'Ledger ID', value: '9007199254740993' },
      { path: 'tags', label: 'Tags', description: 'Labels', value: [] },
      { path: 'methods[0].kind', label: 'Methods 1: Kind', value: 'card' },
      {
        path: 'methods[0].last4',
        label: 'Methods 1: Last 4',
        description: 'Last four digits',
        value: '1234',
      },
      { path: 'methods[1].kind', label: 'Methods 2: Kind', value: 'bank' },
      { path: 'methods[1].iban', label: 'Methods 2: IBAN', value: 'DE1' },
      { path: 'source', label: 'Source', value: 'chat' },
    ]);
    expect(input).toMatchObject({ amountCents: 500, methods: raw.methods });
  });

  it('is not changed through what is restored or shown', () => {
    const text = JSON.stringify(stored);
    (before.spec.restore(stored) as any).tags.push('x');
    (before.spec.show(stored).input as any).tags.push('x');
    expect(JSON.stringify(stored)).toBe(text);
  });

  it('is held to the rules again, with no transform', () => {
    const restored: any = before.spec.restore(stored);
    expect(before.spec.recheck(restored)).toEqual([]);
    expect(restored.amountCents).toBe(500);
    restored.methods[0].last4 = 1;
    expect(before.spec.recheck(restored)).toEqual(['methods[0].last4 must be a string']);
  });
});

describe('what a transform produces', () => {
  const producing = (value: unknown, ...more: PropertyDecorator[]) => {
    const spec = inputOf(
      dtoWith(
        JsonSchema({ type: 'string' }),
        Transform(() => value),
        ...more,
      ),
    );
    return { spec, store: () => throughText(spec.store(accepted(spec, { value: '' }))) };
  };

  it.each(
    [
      -0,
      NaN,
      -Infinity,
      undefined,
      [undefined],
      { a: undefined },
      Buffer.from('ab'),
      new Uint8Array([1]),
      /a/gi,
      new URL('https://example.com/a'),
      new Set([new Date(0)]),
      new Map([[{ a: 1 }, 2]]),
      { $: 'date', value: 'x' },
      Object.assign(Object.create(null), { a: 1 }),
      JSON.parse('{"__proto__":{"a":1}}'),
      '\ud800\0',
    ].map((value) => [value]),
  )('is restored exactly: %p', (value) => {
    const { spec, store } = producing(value);
    expect((spec.restore(store()) as any).value).toStrictEqual(value);
  });

  it('is restored exactly, and each string in it is shown, whatever it is', () => {
    const anything = fc.anything({
      withBigInt: true,
      withMap: true,
      withSet: true,
      withNullPrototype: true,
      key: fc.constantFrom('a', '$', 'value', 'as', '__proto__', ''),
    });
    fc.assert(
      fc.property(anything, (value) => {
        const { spec, store } = producing([value, 'last']);
        expect(fc.stringify((spec.restore(store()) as any).value)).toBe(fc.stringify([value, 'last']));
        const { fields } = spec.show(store());
        expect(new Set(fields.map(({ path }) => path)).size).toBe(fields.length);
        expect(fields.at(-1)?.value).toBe('last');
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  class Money {
    constructor(readonly cents = 0) {}
  }
  class Secretive {
    #cents = 1;
    get cents() {
      return this.#cents;
    }
  }
  const cycle: any = {};
  cycle.self = cycle;

  it('may be an instance of the declared class', () => {
    const { spec, store } = producing(
      new Money(5),
      Type(() => Money),
    );
    expect((spec.restore(store()) as any).value).toStrictEqual(new Money(5));
  });

  it.each([
    ['a function', { run() {} }, /^value.run holds a function/],
    ['an undeclared class', [new Money()], /^value\[0\] holds an instance of Money/],
    ['private state', new Secretive(), /^value holds an instance of Secretive/],
    [
      'a getter',
      {
        get a() {
          return 1;
        },
      },
      /^value.a holds a hidden or computed property/,
    ],
    ['a subclass of a built-in', new (class Day extends Date {})(), /^value holds an instance of Day/],
    ['an invalid date', new Date(NaN), /^value holds an invalid date/],
    ['an array with more on it', Object.assign([1], { more: 2 }), /^value holds an instance of Array/],
    ['a cycle', cycle, /^value holds a value that contains itself/],
  ])('is refused by field when it holds %s', (_, value, message) => {
    expect(
      producing(
        value,
        Type(() => Secretive),
      ).store,
    ).toThrow(message);
  });

  it("shows keys that the model chose as data, so that they can't pass for labels", () => {
    const { spec, store } = producing({ 'a.b': 1, a: { b: 2 } });
    expect(spec.show(store()).fields).toEqual([
      { path: 'value["a.b"]', label: 'Value: "a.b"', value: 1 },
      { path: 'value.a.b', label: 'Value: "a": "b"', value: 2 },
    ]);
  });
});

describe("an input's shape", () => {
  const shape = (...decorators: PropertyDecorator[]) => inputOf(dtoWith(...decorators)).shape;

  it('ignores descriptions, defaults, messages, order and limits read from the clock', () => {
    class One {
      @v.IsIn(['a', 'b']) a: string = 'a';
      @v.IsInt() @v.Max(Date.now()) b!: number;
      @v.MinDate(new Date()) c!: Date;
    }
    class Two {
      @v.MinDate(new Date(Date.now() + 5000)) c!: Date;
      @Describe('B') @v.Max(Date.now() + 5000) @v.IsInt({ message: 'whole' }) b: number = 1;
      @v.IsIn(['b', 'a']) a: string = 'b';
    }
    expect(inputOf(One).shape).toBe(inputOf(Two).shape);
  });

  it('changes with a type, a rule, a limit, a name or a new preset value', () => {
    class Preset extends dtoWith(v.IsInt()) {
      currency = 'EUR';
    }
    const shapes = [
      shape(v.IsInt()),
      shape(v.IsNumber()),
      shape(v.IsNumber({ maxDecimalPlaces: 2 })),
      shape(v.IsInt(), v.Max(1)),
      shape(v.IsInt(), v.Max(2)),
      shape(v.IsInt(), v.IsOptional()),
      shape(v.IsInt({ each: true })),
      shape(v.IsInt(), Expose({ name: 'other' })),
      shape(v.Matches(/a/)),
      shape(v.Matches(/a/i)),
      shape(Type(() => dtoWith(v.IsInt()))),
      shape(Type(() => dtoWith(v.IsString()))),
      inputOf(Preset).shape,
    ];
    expect(new Set(shapes).size).toBe(shapes.length);
  });
});

describe("an earlier run's definition", () => {
  const named = (name: string, ...rules: PropertyDecorator[]) => dtoWith(Expose({ name }), ...rules);
  const list = (rule) => dtoWith(v.ArrayNotEmpty(), rule({ each: true }));

  it.each([
    ['a new optional property', class {}, dtoWith(v.IsOptional(), v.IsInt()), true],
    ['a narrower type', dtoWith(v.IsNumber()), dtoWith(v.IsInt()), true],
    ['an enum that shares a value', dtoWith(v.IsIn(['a', 'b'])), dtoWith(v.IsIn(['B', 'c'])), true],
    [
      'an optional property of another type',
      dtoWith(v.IsOptional(), v.IsInt()),
      dtoWith(v.IsOptional(), v.IsString()),
      true,
    ],
    ['a new required property', class {}, dtoWith(v.IsInt()), false],
    ['a required property that is gone', dtoWith(v.IsInt()), class {}, false],
    ['a renamed property', named('a', v.IsInt()), named('b', v.IsInt()), false],
    ['another type', dtoWith(v.IsInt()), dtoWith(v.IsString()), false],
    ['another enum', dtoWith(v.IsIn(['a'])), dtoWith(v.IsIn(['b'])), false],
    ['other items in a list that needs some', list(v.IsInt), list(v.IsString), false],
  ])('after %s', (_, Earlier, Now, expressible) => {
    expect(inputOf(Now).canBeExpressedBy(wireOf(Earlier))).toBe(expressible);
  });
});
