import { accepted, dtoWith, offerToClaude, problems, schemaOf } from './inputs';
import * as validator from 'class-validator';

const v = validator as any;

/** These add no rule of their own. */
const NOT_RULES = [
  'Allow',
  'IsOptional',
  'Validate',
  'ValidateBy',
  'ValidateIf',
  'ValidateNested',
  'ValidatePromise',
  'ValidatorConstraint',
  'ValidationError',
  'ValidationTypes',
  'Validator',
  'MetadataStorage',
];
/** These are said by the type, by `required`, or by leaving the property out. */
const STRUCTURAL = [
  'IsDefined',
  'IsEmpty',
  'IsBoolean',
  'IsDate',
  'IsNumber',
  'IsInt',
  'IsString',
  'IsObject',
  'IsInstance',
  'IsArray',
];

const ARGUMENTS = {
  Equals: ['a'],
  NotEquals: ['a'],
  IsIn: [['a']],
  IsNotIn: [['a']],
  IsEnum: [{ A: 'a' }],
  IsDivisibleBy: [2],
  Min: [1],
  Max: [1],
  MinDate: [new Date(0)],
  MaxDate: [new Date(0)],
  Contains: ['a'],
  NotContains: ['a'],
  IsByteLength: [1, 2],
  Length: [1, 2],
  MinLength: [2],
  MaxLength: [1],
  Matches: [/a/],
  IsHash: ['md5'],
  IsIdentityCard: ['ES'],
  IsPassportNumber: ['DE'],
  IsPostalCode: ['DE'],
  ArrayContains: [['a']],
  ArrayNotContains: [['a']],
  ArrayMinSize: [2],
  ArrayMaxSize: [1],
};
const NEEDS_A_TYPE = ['NotEquals', 'IsNotIn', 'IsNotEmpty', 'IsLatitude', 'IsLongitude'];

const decorators = Object.keys(v).filter(
  (name) => /^[A-Z][^_]*[a-z]/.test(name) && typeof v[name] === 'function',
);

describe("class-validator's decorators", () => {
  it('are all found', () => {
    expect(decorators.length).toBeGreaterThan(110);
    expect(decorators).toEqual(expect.arrayContaining([...NOT_RULES, ...STRUCTURAL]));
  });

  it.each(decorators.filter((name) => ![...NOT_RULES, ...STRUCTURAL].includes(name)))(
    '@%s is a keyword or a sentence',
    async (name) => {
      const typing = name.startsWith('Array')
        ? [v.IsString({ each: true })]
        : NEEDS_A_TYPE.includes(name)
          ? [v.IsString()]
          : [];
      const Dto = dtoWith(v[name](...(ARGUMENTS[name] ?? [])), ...typing);
      const {
        type: _type,
        items: _items,
        additionalProperties: _others,
        ...said
      } = schemaOf(Dto).properties.value;
      expect(said).not.toEqual({});
      // What an unknown decorator would be taken for.
      expect(said.description ?? '').not.toMatch(/pass the check|undefined/);
      await offerToClaude(Dto);
    },
  );

  it('have their options said too', () => {
    expect(schemaOf(dtoWith(v.IsPostalCode('DE'))).properties.value.description).toBe(
      'Must be a postal code (DE).',
    );
    expect(schemaOf(dtoWith(v.IsUUID('4'))).properties.value).toEqual({
      type: 'string',
      format: 'uuid',
      description: 'Must be a UUID of version 4.',
    });
  });

  it('get no format that is narrower than the rule', () => {
    for (const [rule, value] of [
      [v.IsUrl(), 'example.com'],
      [v.IsDateString(), '2030-01-01'],
      [v.IsEmail({ allow_display_name: true }), 'A <a@example.com>'],
    ]) {
      const Dto = dtoWith(rule);
      expect(accepted(Dto, { value })).toEqual({ value });
      expect(schemaOf(Dto).properties.value.format).toBeUndefined();
      expect(problems(Dto, { value: '?' })[0]).toMatch(/^value must be an? /);
    }
  });
});
