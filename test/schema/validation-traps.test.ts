import { accepted, dtoWith, inputOf, offerToClaude, problems, schemaOf, wireOf } from './inputs';
import { Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
import { JsonSchema } from 'toolgate';

class Card {
  @v.Length(4, 4) last4!: string;
}
class Bank {
  @v.Equals('bank') kind!: 'bank';
  @v.IsIn(['SEPA', 'SWIFT']) network!: string;
}
class Cash {}
const subTypes = [
  { name: 'card', value: Card },
  { name: 'bank', value: Bank },
  { name: 'cash', value: Cash },
];
const payment = (keepDiscriminatorProperty = false) =>
  Type(() => Object, { discriminator: { property: 'kind', subTypes }, keepDiscriminatorProperty });

describe('a discriminated union', () => {
  const Dto = dtoWith(v.ValidateNested(), payment());

  it("gives the chosen class, and leaves the model's input alone", async () => {
    const raw = Object.freeze({ value: Object.freeze({ kind: 'card', last4: '1234' }) });
    expect(accepted(Dto, raw).value).toStrictEqual(Object.assign(new Card(), { last4: '1234' }));
    expect(accepted(dtoWith(payment(true)), raw).value.kind).toBe('card');
    expect(accepted(Dto, { value: { kind: 'cash' } }).value).toBeInstanceOf(Cash);
    expect(inputOf(Dto).strictness).toEqual({ possible: true, optional: 0, unions: 1 });
    await offerToClaude(Dto);
  });

  it('reports the chosen branch only', () => {
    expect(problems(Dto, { value: { kind: 'card', last4: 1 } })).toEqual(['value.last4 must be a string']);
    expect(problems(Dto, { value: { kind: 'gold' } })).toEqual([
      'value.kind must be one of "card", "bank", "cash"',
    ]);
    expect(problems(Dto, { value: {} })).toEqual([
      'value.kind is required and must be one of "card", "bank", "cash"',
    ]);
  });

  it('mends the case of the discriminator, and then of what is inside', () => {
    const List = dtoWith(v.ValidateNested({ each: true }), payment());
    expect(accepted(List, { value: [{ kind: 'Bank', network: 'sepa' }] }).value).toEqual([
      { kind: 'bank', network: 'SEPA' },
    ]);
  });
});

describe('what class-validator lets through', () => {
  it.each([undefined, [], [[]], null, 'x'])('@ValidateNested does not pass %j', (value) => {
    expect(
      problems(
        dtoWith(
          v.ValidateNested(),
          Type(() => Card),
        ),
        { value },
      )[0],
    ).toMatch(/^value .*must be an object/);
  });

  it('a list of objects does not take a list of lists, and `each` does not take a scalar', () => {
    expect(
      problems(
        dtoWith(
          v.ValidateNested({ each: true }),
          Type(() => Card),
        ),
        { value: [[]] },
      ),
    ).toEqual(['value[0] must be an object']);
    expect(problems(dtoWith(v.IsString({ each: true })), { value: 'a' })).toEqual(['value must be an array']);
  });

  it('`each` on a single value does not make it a list', () => {
    class Single {
      @v.ValidateNested({ each: true }) card!: Card;
      @v.IsObject() @v.ValidateNested({ each: true }) @Type(() => Card) other!: Card | null;
    }
    expect(accepted(Single, { card: { last4: '1234' }, other: { last4: '1234' } }).other).toBeInstanceOf(
      Card,
    );
  });

  it('null reaches only a field whose schema allows it', async () => {
    class Nulls {
      @v.IsOptional() @v.IsString() plain?: string;
      @v.ValidateIf((_, value) => value !== null) @v.MinLength(2) guarded!: string | null;
      @v.IsIn(['a', null]) listed!: 'a' | null;
      @v.IsOptional() @v.IsInt() preset: number | null = null;
      @JsonSchema({ type: ['string', 'null'] }) @v.IsOptional() @v.IsEmail() declared?: string | null;
    }
    const nulls = { guarded: null, listed: null, preset: null, declared: null };
    expect(accepted(Nulls, nulls)).toEqual(nulls);
    expect(problems(Nulls, { ...nulls, plain: null })).toEqual(['plain must be a string, not null']);
    expect(schemaOf(Nulls)).toMatchObject({
      required: ['guarded', 'listed'],
      properties: { guarded: { type: ['string', 'null'], minLength: 2 } },
    });
    await offerToClaude(Nulls);
  });

  it("a subclass's rule replaces its parent's, in the schema too", () => {
    class Parent {
      @v.IsString() @v.MinLength(5) name!: string;
    }
    class Child extends Parent {
      @v.MaxLength(9) override name: string = undefined as never;
    }
    expect(schemaOf(Child).properties.name).toEqual({ type: 'string', maxLength: 9 });
    expect(v.validateSync(accepted(Child, { name: 'a' }))).toEqual([]);
  });

  it('a DTO with no rules works, and so does one with an undecorated field', () => {
    class Mixed {
      @v.IsString() name!: string;
      setLater?: string;
      source = 'assistant';
    }
    expect(accepted(Cash, {})).toBeInstanceOf(Cash);
    const strictest = inputOf(Mixed, { validation: { whitelist: true, forbidNonWhitelisted: true } });
    expect(accepted(strictest, { name: 'a' })).toEqual({ name: 'a', source: 'assistant' });
    expect(problems(Mixed, { name: 'a', source: 'x' })[0]).toMatch(/^source is not a known property/);
    expect(strictest.undecorated).toEqual(['Mixed.setLater']);
  });

  it('a value that makes a built-in rule throw is invalid', () => {
    expect(problems(dtoWith(v.IsNumber({ maxDecimalPlaces: 2 })), { value: 1e-7 })).toEqual([
      'value must have at most 2 decimal places',
    ]);
    expect(problems(dtoWith(v.IsNotEmptyObject()), { value: { hasOwnProperty: 1 } })).toHaveLength(1);
  });

  it('an integer too large to be exact is invalid', () => {
    expect(problems(dtoWith(v.IsInt()), JSON.parse('{"value":9007199254740993}'))).toEqual([
      'value must be at most 9007199254740991',
    ]);
  });

  it('a pattern with a flag goes into the description', () => {
    const Dto = dtoWith(v.Matches(/^abc$/i));
    expect(wireOf(Dto).properties.value).toEqual({
      type: 'string',
      description: 'Must match the regular expression /^abc$/i, in any letter case.',
    });
    expect(accepted(Dto, { value: 'ABC' }).value).toBe('ABC');
  });

  it('a numeric enum takes its numbers only, and gives their names to the model and the approver', () => {
    enum Level {
      Low,
      High,
    }
    const Dto = dtoWith(v.IsEnum(Level));
    expect(wireOf(Dto).properties.value).toEqual({
      type: 'integer',
      enum: [0, 1],
      description: '0 = Low, 1 = High.',
    });
    const spec = inputOf(Dto);
    expect(spec.show(spec.store(accepted(Dto, { value: 1 })))).toEqual({
      input: { value: 1 },
      fields: [{ path: 'value', label: 'Value', value: 'High (1)' }],
    });
    expect(problems(Dto, { value: 'Low' })).toEqual(['value must be one of 0, 1']);
  });

  it("an enum's letter case is mended only when that is unambiguous", () => {
    const Dto = dtoWith(v.IsIn(['Mb', 'MB', 'kB']));
    expect(accepted(Dto, { value: 'KB' }).value).toBe('kB');
    expect(problems(Dto, { value: 'mb' })).toEqual(['value must be one of "Mb", "MB", "kB"']);
  });
});

describe('dates', () => {
  it('are not called unique by the schema, since @ArrayUnique compares them by identity', () => {
    const Dto = dtoWith(v.IsDate({ each: true }), v.ArrayUnique());
    expect(accepted(Dto, { value: ['2030-01-01', '2030-01-01'] }).value).toHaveLength(2);
    expect(schemaOf(Dto).properties.value.uniqueItems).toBeUndefined();
  });

  const forms = [
    [v.IsDate()],
    [Type(() => Date)],
    [Type(() => Date), v.IsDate()],
    [Transform(({ value }) => new Date(value)), v.IsDate()],
  ];

  it.each(forms.map((form) => [form]))('reach the handler as a Date (%#)', (decorators) => {
    const Dto = dtoWith(...decorators);
    expect(accepted(Dto, { value: '2030-02-28T10:00:00+01:00' }).value).toEqual(
      new Date('2030-02-28T09:00:00Z'),
    );
    expect(accepted(Dto, { value: '2028-02-29' }).value).toEqual(new Date('2028-02-29T00:00:00Z'));
    for (const value of [
      true,
      0,
      '2030-02-30',
      '2030-02-30T00:00:00Z',
      '2030-02-28T10:00:00',
      '03/04/2030',
    ]) {
      expect(problems(Dto, { value })[0]).toMatch(/^value must be a real date and time/);
    }
  });

  it('are held to a limit that moves, which the schema does not state', () => {
    const Dto = dtoWith(v.MinDate(() => new Date()));
    expect(wireOf(Dto).properties.value.description).not.toMatch(/\d/);
    expect(problems(Dto, { value: '2001-01-01' })[0]).toMatch(/^value must not be before 20\d\d-/);
  });
});

describe("the app's own rules", () => {
  it.each([undefined, '__class__'])(
    'may judge the whole class, under the property name %s',
    (propertyName) => {
      class Contact {
        @v.IsOptional() @v.IsString() phone?: string;
        @v.IsOptional() @v.IsString() email?: string;
      }
      v.registerDecorator({
        name: 'reachable',
        target: Contact,
        propertyName: propertyName as string,
        validator: {
          validate: (_, { object }: any) => Boolean(object.phone ?? object.email),
          defaultMessage: () => 'give a phone or an email',
        },
      });
      expect(Object.keys(wireOf(Contact).properties)).toEqual(['phone', 'email']);
      expect(wireOf(Contact).description).toContain('give a phone or an email');
      expect(problems(Contact, {})).toEqual(['The input: give a phone or an email']);
      expect(accepted(Contact, { phone: '1' }).phone).toBe('1');
    },
  );

  it('are not taken for the built-in whose name they borrow', () => {
    class Signup {
      @v.ValidateBy({ name: 'isDate', validator: { validate: (value) => /^\d{8}$/.test(value) } })
      born!: string;
      @v.ValidateBy({
        name: 'matches',
        constraints: ['born'],
        validator: { validate: (value, { object }: any) => value === object.born },
      })
      again!: string;
    }
    const input = { born: '19900131', again: '19900131' };
    expect(accepted(Signup, input)).toEqual(input);
    expect(JSON.stringify(wireOf(Signup))).not.toMatch(/pattern|format/);
  });

  @v.ValidatorConstraint({ name: 'isFree' })
  class IsFree implements v.ValidatorConstraintInterface {
    async validate(name: string) {
      if (name === 'boom') throw new Error('The database is down');
      return name !== 'taken';
    }
    defaultMessage() {
      return '$property is already in use';
    }
  }

  it('are awaited, even when not marked as async', async () => {
    const spec = inputOf(dtoWith(v.IsString({ each: true }), v.Validate(IsFree, { each: true })));
    expect(await spec.check({ value: ['free'] })).toMatchObject({ ok: true });
    expect(await spec.check({ value: ['free', 'taken'] })).toEqual({
      ok: false,
      problems: ['value[1]: value is already in use'],
    });
    await expect(spec.check({ value: ['boom'] })).rejects.toThrow('The database is down');
    expect(wireOf(spec).properties.value.items.description).toBe(
      'Must pass the check "isFree", which fails with: value is already in use.',
    );
  });

  it("come from the app's container, even one set after start-up", async () => {
    const spec = inputOf(dtoWith(v.IsString(), v.Validate(IsFree)));
    v.useContainer({ get: () => ({ validate: () => false }) });
    try {
      expect(problems(spec, { value: 'free' })).toEqual(['value must pass the check "isFree"']);
    } finally {
      v.useContainer(undefined as never);
    }
  });

  it('see the whole object, and keep their own messages', () => {
    const after = v.ValidateBy(
      { name: 'after', validator: { validate: (to, args) => to > (args!.object as Range).from } },
      { message: '$value is too early' },
    );
    class Range {
      @v.Min(0, { message: 'no negatives, please' }) from!: number;
      @after to!: number;
    }
    expect(problems(Range, { from: -1, to: -2 })).toEqual([
      'from: no negatives, please',
      'to: -2 is too early',
    ]);
  });

  it('are spared a value that an earlier rule refused, under stopAtFirstError', () => {
    const validate = jest.fn(() => true);
    const Dto = dtoWith(v.ValidateBy({ name: 'exists', validator: { validate } }), v.IsUUID());
    expect(problems(inputOf(Dto, { validation: { stopAtFirstError: true } }), { value: 'x' })).toEqual([
      'value must be a UUID',
    ]);
    expect(validate).not.toHaveBeenCalled();
  });

  it('never see an input of the wrong structure', () => {
    const validate = jest.fn(() => true);
    problems(dtoWith(v.IsString(), v.ValidateBy({ name: 'spy', validator: { validate } })), {
      value: 'a',
      other: 1,
    });
    expect(validate).not.toHaveBeenCalled();
  });
});

describe('hostile or huge input', () => {
  const Free = dtoWith(v.IsObject());

  it('keeps keys named like members of Object as plain data', () => {
    const value = { constructor: 'x', toString: 1 };
    expect({ ...accepted(Free, { value }).value }).toEqual(value);
  });

  it.each(['{"__proto__":{"admin":true}}', '{"constructor":{"prototype":{"admin":true}}}'])(
    'refuses %s',
    (json) => {
      expect(problems(Free, { value: JSON.parse(json) })[0]).toMatch(/is a reserved name/);
      expect(problems(Free, JSON.parse(json))[0]).toMatch(/is a reserved name/);
    },
  );

  it('shares no object with the handler', () => {
    const raw = { value: { list: [{}] } };
    expect(accepted(Free, raw).value.list[0]).not.toBe(raw.value.list[0]);
  });

  it.each([null, 'text', [], 1, undefined])('refuses %j as the whole input', (raw) => {
    expect(problems(Free, raw)[0]).toMatch(/^The input must be an object/);
  });

  it('takes 64 levels of nesting, and refuses more', () => {
    const nested = (depth: number) => JSON.parse(`${'{"value":'.repeat(depth)}1${'}'.repeat(depth)}`);
    expect(accepted(Free, nested(64))).toEqual(nested(64));
    for (const depth of [65, 100_000])
      expect(problems(Free, nested(depth))).toEqual(['value must not be nested more than 64 levels deep']);
  });

  it('gets problems that are few, short and printable', () => {
    const many = problems(dtoWith(v.IsInt({ each: true })), { value: Array(5000).fill('x') });
    expect([many.length, many.at(-1)]).toEqual([21, 'and 4980 more']);
    const [long] = problems(Free, { value: {}, [`\u202e${'k'.repeat(100_000)}`]: 1 });
    expect(long).toMatch(/^\["<U\+202E>k{100,150}… is not a known property/);
  });
});
