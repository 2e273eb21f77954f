import { Expose, Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
import fc from 'fast-check';

/** A kind of value: its type rule, rules that may be added, and values on both sides of each. */
interface Kind {
  type: (options) => PropertyDecorator[];
  extras: ((options) => PropertyDecorator)[];
  values: unknown[];
}

enum Level {
  Low,
  High,
}
const even = (options) =>
  v.ValidateBy({ name: 'even', validator: { validate: (value) => value % 2 === 0 } }, options);
const slowly = (options) =>
  v.ValidateBy({ name: 'slowly', validator: { validate: async (value) => value !== 'abcd' } }, options);

const KINDS: Kind[] = [
  {
    type: (o) => [v.IsString(o)],
    extras: [
      (o) => v.MinLength(2, o),
      (o) => v.MaxLength(5, o),
      (o) => v.IsNotEmpty(o),
      (o) => v.Matches(/^[a-z]+$/, o),
      (o) => v.Matches(/^a/i, o),
      (o) => v.Matches(/^(?!ab$)/, o),
      (o) => v.IsLowercase(o),
      slowly,
    ],
    values: ['abc', 'abc', 'ab', 'abcd', 'Abc', 'a', '', 'abcdefg', '😀😀😀'],
  },
  {
    type: (o) => [v.IsEmail({}, o)],
    extras: [(o) => v.MaxLength(14, o)],
    values: ['a@example.com', 'a@example.com', 'abc@example.com', 'a'],
  },
  {
    type: (o) => [v.IsInt(o)],
    extras: [
      (o) => v.Min(0, o),
      (o) => v.Max(10, o),
      (o) => v.IsPositive(o),
      (o) => v.IsDivisibleBy(3, o),
      (o) => v.Min(6, { ...o, validateIf: (_, value) => value !== 3 }),
      even,
    ],
    values: [6, 6, 6, 0, 3, -6, 12, 1.5],
  },
  {
    type: (o) => [v.IsNumber({ maxDecimalPlaces: 1 }, o)],
    extras: [(o) => v.IsNegative(o)],
    values: [-1.5, -1, 2, 1.25],
  },
  { type: (o) => [v.IsBoolean(o)], extras: [], values: [true, false] },
  {
    type: (o) => [v.IsIn(['x', 'y', 1], o)],
    extras: [(o) => v.NotEquals('y', o)],
    values: ['x', 'x', 'y', 1, 'z'],
  },
  { type: (o) => [v.IsEnum(Level, o)], extras: [], values: [0, 1, 1, 2] },
  {
    type: (o) => [Type(() => Date), v.IsDate(o)],
    extras: [(o) => v.MinDate(new Date(0), o)],
    values: ['2030-01-01T00:00:00Z', '2030-01-01T00:00:00+02:00', '1960-01-01T00:00:00Z'],
  },
  {
    type: (o) => [v.IsObject(o)],
    extras: [(o) => v.IsNotEmptyObject({ nullable: true }, o)],
    values: [{ a: 1 }, { $: [null] }, {}],
  },
];
const LIST_RULES = [v.ArrayNotEmpty, (o) => v.ArrayMaxSize(1, o), (o) => v.ArrayUnique(undefined, o)];
const JUNK = [null, 'junk', 7, true, [], [[]], {}, ['a']];

const sometimes = (inTen: number) => fc.integer({ min: 0, max: 9 }).map((roll) => roll >= 10 - inTen);

/** Plain data, so that a failing case prints. */
export const { dto: dtoPlans } = fc.letrec<{ dto: any; property: any }>((tie) => ({
  dto: fc.array(tie('property'), { minLength: 1, maxLength: 3 }),
  property: fc.record({
    nested: fc.oneof(
      { maxDepth: 2, depthSize: 'small' },
      { weight: 3, arbitrary: fc.constant(undefined) },
      { weight: 1, arbitrary: fc.array(tie('dto'), { minLength: 1, maxLength: 2 }) },
    ),
    kind: fc.nat(KINDS.length - 1),
    extras: fc.array(fc.nat(20), { maxLength: 2 }),
    list: fc.option(fc.subarray([0, 1, 2], { maxLength: 1 }), { freq: 2 }),
    presence: fc.constantFrom(
      'required',
      'required',
      'optional',
      'default',
      'nullable',
      'conditional',
      'defined',
    ),
    inherited: sometimes(3),
    extrasInChild: sometimes(2),
    grouped: sometimes(2),
    renamed: sometimes(1),
    transformed: sometimes(1),
  }),
}));

export const validationOptions = fc.constantFrom<v.ValidatorOptions>(
  {},
  {},
  { skipMissingProperties: true },
  { groups: ['a'], always: true },
  { groups: ['b'], always: true },
  { strictGroups: true },
);

export interface Generated {
  type: new () => object;
  /** An input; `junk` is called to ask whether to spoil each part of it. */
  sample(pick: <T>(values: T[]) => T, junk: () => boolean): Record<string, unknown>;
}

export function generate(plan: any[]): Generated {
  const defaults = {};
  class Parent {
    constructor() {
      Object.assign(this, defaults);
    }
  }
  class Child extends Parent {}

  const samplers = plan.map((property, index) => {
    const name = `p${index}`;
    const kind = KINDS[property.kind];
    const each = property.list !== null;
    const variants: Generated[] | undefined = property.nested?.map(generate);
    const subTypes = variants?.map(({ type }, at) => ({ name: `v${at}`, value: type })) ?? [];
    const isUnion = subTypes.length > 1;
    const groups = property.grouped ? ['a'] : undefined;
    const base = variants
      ? [
          v.ValidateNested({ each }),
          Type(() => variants[0].type, isUnion ? { discriminator: { property: 'tag', subTypes } } : {}),
        ]
      : kind.type({ each });
    if (each) base.push(v.IsArray(), ...property.list.map((at) => LIST_RULES[at]({ groups })));
    const hasDefault = property.presence === 'default' && !variants && !each && property.kind < 7;
    if (hasDefault) defaults[name] = kind.values[0];
    if (property.presence === 'optional') base.push(v.IsOptional());
    if (property.presence === 'defined') base.push(v.IsDefined());
    if (property.presence === 'nullable') base.push(v.ValidateIf((_, value) => value !== null));
    if (property.presence === 'conditional' && !variants)
      base.push(v.ValidateIf((object) => Boolean(object.p0)));
    const key = property.renamed && !hasDefault ? `renamed_${index}` : name;
    if (key !== name) base.push(Expose({ name: key }));
    if (property.transformed && each)
      base.push(Transform(({ value }) => (Array.isArray(value) ? value.toReversed() : value)));
    const extras =
      variants || kind.extras.length === 0
        ? []
        : property.extras.map((at) => kind.extras[at % kind.extras.length]({ each, groups }));
    for (const decorate of base) decorate((property.inherited ? Parent : Child).prototype, name);
    for (const decorate of extras)
      decorate((property.inherited && !property.extrasInChild ? Parent : Child).prototype, name);

    return (pick, junk): [string, unknown][] => {
      const one = () => {
        if (junk()) return pick(JUNK);
        if (!variants) return pick(kind.values);
        const at = pick([...variants.keys()]);
        return { ...(isUnion && { tag: `v${at}` }), ...variants[at].sample(pick, junk) };
      };
      const mayLack =
        property.presence === 'optional' || (property.presence === 'conditional' && !variants) || hasDefault;
      if (junk() || (mayLack && pick([true, false]))) return [];
      if (property.presence === 'nullable' && pick([true, false])) return [[key, null]];
      return [[key, each && !junk() ? Array.from({ length: pick([1, 1, 1, 2, 0]) }, one) : one()]];
    };
  });
  return {
    type: Child,
    sample: (pick, junk) =>
      Object.fromEntries([
        ...samplers.flatMap((sample) => sample(pick, junk)),
        ...(junk() ? [['stray', 1]] : []),
      ]),
  };
}
