import { accepted, configProblems, dtoWith, inputOf, problems, wireOf } from './inputs';
import { plainToInstance, Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
import { JsonSchema } from 'toolgate';

const parsedOr = (text, fallback) => {
  try {
    return JSON.parse(text);
  } catch {
    return fallback;
  }
};

describe('a transform written for a query string', () => {
  it.each([
    ({ value }) => value === 'true',
    ({ value }) => value !== 'false',
    ({ value }) => value === '1',
    ({ value }) => value === 1,
    ({ value }) => value === 'on',
    ({ value }) => value === 'Y',
    ({ obj, key }) => obj[key] === 'true',
    ({ value }) => value.toLowerCase() === 'true',
    ({ value }) => ({ true: true, false: false })[typeof value === 'string' ? value : 'other'],
  ])('leaves a JSON boolean as it is: %s', (transform) => {
    const Dto = dtoWith(Transform(transform), v.IsBoolean());
    expect([true, false].map((value) => accepted(Dto, { value }).value)).toEqual([true, false]);
  });

  it('is not confused with one that means to change a boolean', () => {
    const Dto = dtoWith(
      Transform(({ value }) => !value),
      v.IsBoolean(),
    );
    expect([true, false].map((value) => accepted(Dto, { value }).value)).toEqual([false, true]);
  });

  it('leaves each boolean in a list as it is', () => {
    const Dto = dtoWith(
      Transform(({ value }) => value.map((item) => item === 'true')),
      v.IsBoolean({ each: true }),
    );
    expect(accepted(Dto, { value: [true, false] }).value).toEqual([true, false]);
  });

  it('takes an array where it splits text, and an object where it parses JSON', () => {
    const Split = dtoWith(
      Transform(({ value }) => value.split(',').map((tag) => tag.trim())),
      v.IsString({ each: true }),
    );
    expect(accepted(Split, { value: ['a ', 'b'] }).value).toEqual(['a', 'b']);
    expect(accepted(Split, { value: [] }).value).toEqual([]);
    const Parsed = dtoWith(
      Transform(({ value }) => JSON.parse(value)),
      v.IsObject(),
    );
    expect(accepted(Parsed, { value: { a: [1] } }).value).toEqual({ a: [1] });
  });

  it('loses nothing where it ignores all but text', () => {
    const List = dtoWith(
      Transform(({ value }) => (typeof value === 'string' ? value.split(',') : [])),
      v.IsString({ each: true }),
    );
    expect(accepted(List, { value: ['a', 'b'] }).value).toEqual(['a', 'b']);
    const Flag = dtoWith(
      Transform(({ value }) => value === 'true' || undefined),
      v.IsOptional(),
      v.IsBoolean(),
    );
    expect(accepted(Flag, { value: true }).value).toBe(true);
  });

  it.each([
    ({ value }) => value.split(','),
    ({ value }) => String(value).split(','),
    ({ value }) => (typeof value === 'string' ? value.split(',') : [value]),
    ({ value }) => (typeof value === 'string' ? value.split(',') : undefined),
  ])('keeps a list of any length, and refuses an item that it would split: %s', (transform) => {
    const Dto = dtoWith(Transform(transform), v.IsString({ each: true }));
    for (const value of [[], ['a'], ['a', 'b']]) expect(accepted(Dto, { value }).value).toEqual(value);
    expect(problems(Dto, { value: ['a', 'Smith, J'] })).toEqual([
      'value must not hold "Smith, J", which would be read as several items',
    ]);
  });

  it.each([
    ({ value }) => JSON.parse(value),
    ({ value }) => parsedOr(value, value),
    ({ value }) => parsedOr(value, {}),
    ({ value }) => parsedOr(value, undefined),
  ])('keeps what it would have parsed from JSON: %s', (transform) => {
    const List = dtoWith(Transform(transform), v.IsInt({ each: true }));
    for (const value of [[], [5], [5, 6]]) expect(accepted(List, { value }).value).toEqual(value);
    expect(accepted(dtoWith(Transform(transform), v.IsObject()), { value: { a: 1 } }).value).toEqual({
      a: 1,
    });
  });

  it('builds the declared class from parsed JSON, whose rules hold', () => {
    class Sort {
      @v.MinLength(2) field!: string;
    }
    const parse = () => Transform(({ value }) => plainToInstance(Sort, JSON.parse(value)));
    const One = dtoWith(
      parse(),
      v.ValidateNested(),
      Type(() => Sort),
    );
    const Many = dtoWith(
      parse(),
      v.ValidateNested({ each: true }),
      Type(() => Sort),
    );
    const sort = Object.assign(new Sort(), { field: 'id' });
    expect(accepted(One, { value: { field: 'id' } }).value).toStrictEqual(sort);
    expect(accepted(Many, { value: [{ field: 'id' }] }).value).toStrictEqual([sort]);
    expect(problems(Many, { value: [{ field: 'x' }] })).toEqual([
      'value[0].field must be at least 2 characters long',
    ]);
  });

  it.each([
    ({ value }) => (typeof value === 'string' ? parseInt(value, 10) : undefined),
    ({ value }) => (value ? Number(value) : 10),
    ({ value }) => Number(value.trim()),
  ])('keeps a number, and zero too: %s', (transform) => {
    const Dto = dtoWith(Transform(transform), v.IsOptional(), v.IsInt());
    expect([0, 5].map((value) => accepted(Dto, { value }).value)).toEqual([0, 5]);
  });
});

describe('a transform that understands JSON', () => {
  it.each([
    [({ value }) => (value.length > 0 ? [value].flat() : undefined), [], undefined],
    [({ value }) => (value.length > 0 ? [value].flat() : ['all']), [], ['all']],
    [({ value }) => [...new Set(value)], ['a', 'a', 'b,c'], ['a', 'b,c']],
    [({ value }) => [value, 'id'].flat(), ['a,b'], ['a,b', 'id']],
    [({ value }) => [value].flat().filter((item) => item !== 'x'), ['x'], []],
  ])('has its way: %s', (transform, value, result) => {
    const Dto = dtoWith(Transform(transform), v.IsOptional(), v.IsString({ each: true }));
    expect(accepted(Dto, { value }).value).toEqual(result);
  });

  it('has its errors passed on', () => {
    const Dto = dtoWith(
      Transform(() => {
        throw new Error('Out of order');
      }),
      v.IsString({ each: true }),
    );
    expect(() => inputOf(Dto).check({ value: ['a'] })).toThrow('Out of order');
  });

  it('may turn what @Type made back into text', () => {
    const Dto = dtoWith(
      Type(() => Date),
      Transform(({ value }) => value.toISOString()),
      v.IsDateString(),
    );
    expect(accepted(Dto, { value: '2030-01-01' }).value).toBe('2030-01-01T00:00:00.000Z');
  });
});

describe('a transform whose input is not what the rules describe', () => {
  enum Role {
    Admin,
    User,
  }

  it("keeps the result's limits out of the schema when it changes the unit, and still applies them", () => {
    const Dto = dtoWith(
      Transform(({ value }) => Math.round(value * 100)),
      v.IsInt(),
      v.Min(100),
    );
    expect(wireOf(Dto).properties.value).toEqual({ type: 'number' });
    expect(accepted(Dto, { value: 12.5 }).value).toBe(1250);
    expect(problems(Dto, { value: 0.5 })).toHaveLength(1);
  });

  it('is not confused with one that clamps, or that depends on another property', () => {
    for (const transform of [
      ({ value }) => Math.max(value, 500),
      ({ value, obj }) => value * (obj.rate ?? 2),
    ]) {
      const Dto = dtoWith(Transform(transform), v.IsInt(), v.Min(500));
      expect(wireOf(Dto).properties.value).toEqual({ type: 'integer', description: 'At least 500.' });
    }
  });

  it.each([
    [({ value }) => value === 'ja', v.IsBoolean(), 'ja', true],
    [({ value }) => Role[value], v.IsEnum(Role), 'User', Role.User],
    [({ value }) => new Date(Number(value)), v.IsDate(), '0', new Date(0)],
  ])('is refused at start-up until @JsonSchema says what goes in: %s', (transform, rule, value, result) => {
    expect(configProblems(() => inputOf(dtoWith(Transform(transform), rule)))).toEqual([
      expect.stringMatching(/^Dto.value has a @Transform that .*@JsonSchema/),
    ]);
    const Dto = dtoWith(JsonSchema({ type: 'string' }), Transform(transform), rule);
    expect(accepted(Dto, { value }).value).toEqual(result);
  });
});
