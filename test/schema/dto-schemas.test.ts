import {
  accepted,
  configProblems,
  dtoWith,
  inputOf,
  offerToClaude,
  problems,
  schemaOf,
  wireOf,
} from './inputs';
import { randomUUID } from 'node:crypto';
import { IntersectionType, OmitType, PartialType, PickType } from '@nestjs/mapped-types';
import { ApiProperty, ApiPropertyOptional, PartialType as SwaggerPartialType } from '@nestjs/swagger';
import { Exclude, Expose, instanceToPlain, plainToInstance, Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
import { Describe, JsonSchema } from 'toolgate';

class Line {
  @Describe('Stock number') @v.Matches(/^[A-Z]{3}$/) sku!: string;
  @v.IsInt() @v.Min(1) @v.Max(99) quantity!: number;
}

describe('the schema of a DTO', () => {
  class Order {
    @v.IsEmail() email!: string;
    @v.IsOptional() @v.Length(2, 40) note?: string;
    @v.IsIn(['EUR', 'USD']) currency: string = 'EUR';
    @v.ArrayMinSize(1) @v.ArrayMaxSize(5) @v.ValidateNested({ each: true }) @Type(() => Line) lines!: Line[];
  }

  it('says what validation enforces', () => {
    const { properties, required } = schemaOf(Order);
    expect(required).toEqual(['email', 'lines']);
    expect(properties.note).toEqual({ type: 'string', minLength: 2, maxLength: 40 });
    expect(properties.lines).toMatchObject({
      minItems: 1,
      maxItems: 5,
      items: { properties: { quantity: { minimum: 1, maximum: 99 } } },
    });
  });

  it('is sent with only what strict mode takes, and the rest in words', async () => {
    expect(wireOf(Order)).toEqual({
      type: 'object',
      properties: {
        email: { type: 'string', format: 'email' },
        note: {
          type: 'string',
          description: '2 to 40 characters.',
        },
        currency: { type: 'string', enum: ['EUR', 'USD'], default: 'EUR' },
        lines: {
          type: 'array',
          minItems: 1,
          description: 'At most 5 items.',
          items: {
            type: 'object',
            properties: {
              sku: { type: 'string', description: 'Stock number', pattern: '^[A-Z]{3}$' },
              quantity: { type: 'integer', description: 'From 1 to 99.' },
            },
            required: ['sku', 'quantity'],
            additionalProperties: false,
          },
        },
      },
      required: ['email', 'lines'],
      additionalProperties: false,
    });
    expect(inputOf(Order).strictness).toEqual({ possible: true, optional: 2, unions: 0 });
    await offerToClaude(Order);
  });

  it.each([
    [[v.Max(9)], 'At most 9.'],
    [[v.Min(0), v.Max(9)], 'From 0 to 9.'],
    [[v.IsString(), v.IsNotEmpty()], 'Not empty.'],
    [[v.MaxLength(1)], 'At most 1 character.'],
    [[v.Length(4, 4)], 'Exactly 4 characters.'],
    [[v.IsInt({ each: true }), v.ArrayMinSize(2)], 'At least 2 items.'],
  ])('says bounds briefly (%#)', (rules, description) => {
    expect(wireOf(dtoWith(...rules)).properties.value.description).toBe(description);
  });

  it('keeps the order of the source when only the fields with a default exist on an instance', () => {
    class Early {
      count = 1;
    }
    v.IsString()(Early.prototype, 'name');
    v.IsInt()(Early.prototype, 'count');
    expect(Object.keys(wireOf(Early).properties)).toEqual(['name', 'count']);
  });

  it('counts a shared class at each use', () => {
    class Two {
      @v.ValidateNested() first!: Order;
      @ApiProperty({ nullable: true }) @v.IsOptional() @v.ValidateNested() second?: Order;
    }
    expect(inputOf(Two).strictness).toEqual({ possible: true, optional: 5, unions: 1 });
  });

  it('does not depend on the order of decorators, and keeps the tighter of two bounds', () => {
    const rules = () => [v.Min(1), v.IsInt(), v.Min(3), v.IsOptional()];
    expect(schemaOf(dtoWith(...rules())).properties.value).toEqual({ type: 'integer', minimum: 3 });
    expect(schemaOf(dtoWith(...rules().reverse()))).toEqual(schemaOf(dtoWith(...rules())));
  });

  it('keeps apart two classes of one name', () => {
    const [Text, Count] = [dtoWith(v.IsString()), dtoWith(v.IsInt())];
    class Both {
      @Type(() => Text) text!: object;
      @Type(() => Count) count!: object;
    }
    expect(problems(Both, { text: { value: 1 }, count: { value: 1 } })).toEqual([
      'text.value must be a string',
    ]);
  });

  it.each([
    /^(?=a)a$/,
    /^(a)\1$/,
    /\bword/,
    /^a{1,500}$/,
    /^(a+)+$/,
    /^(?:(a*)b)?$/,
    /^\p{L}+$/u,
    /^a+?$/,
    /^(?<n>a)$/,
  ])('puts %s, which strict mode refuses, into words', (pattern) => {
    expect(wireOf(dtoWith(v.Matches(pattern))).properties.value).toEqual({
      type: 'string',
      description: `Must match the regular expression /${pattern.source}/.`,
    });
  });

  it('keeps the first of two patterns and says the second', () => {
    expect(wireOf(dtoWith(v.Matches(/^a/), v.Matches(/z$/))).properties.value).toEqual({
      type: 'string',
      pattern: '^a',
      description: 'Must match the regular expression /z$/.',
    });
  });

  it('states no default that changes, and requires a property whose initial value breaks its rules', () => {
    class Defaults {
      @v.IsUUID() id: string = randomUUID();
      @v.IsInt() at: number = Date.now();
      @v.IsDateString() day: string = new Date().toISOString().slice(0, 10);
      @v.IsOptional() limit = 10;
      @v.IsNotEmpty() name: string = '';
    }
    const { properties, required } = schemaOf(Defaults);
    expect(Object.keys(properties).filter((key) => 'default' in properties[key])).toEqual(['limit']);
    expect(properties.limit).toEqual({ type: 'number', default: 10 });
    expect(required).toEqual(['name']);
  });

  it('types a property that has no rule from its metadata, and checks it', () => {
    class Loose {
      @Describe('Why') reason!: string;
      @v.Allow() urgent!: boolean;
      @v.IsOptional() line?: Line;
    }
    expect(problems(Loose, { urgent: 'yes', line: { sku: 'ABC', quantity: 0 } })).toEqual([
      'reason is required and must be a string',
      'urgent must be true or false',
      'line.quantity must be at least 1',
    ]);
  });

  it.each([
    [
      (_, value) => {
        return value !== undefined;
      },
      'At least 1.',
    ],
    [(dto) => dto.value !== undefined && dto.value !== null, 'At least 1.'],
    [(dto) => dto.value, 'Where it applies, must be at least 1.'],
    [(dto) => dto.other, 'Where it applies, must be at least 1. Required in some cases.'],
  ])('calls a property required in some cases only if it is: %s', (condition, description) => {
    const Dto = dtoWith(v.ValidateIf(condition), v.IsInt(), v.Min(1));
    expect(wireOf(Dto).properties.value).toEqual({ type: 'integer', description });
  });

  it('says that a conditional rule is conditional', () => {
    class Delivery {
      @v.IsBoolean() ship!: boolean;
      @v.ValidateIf((delivery) => delivery.ship) @v.MinLength(5) address?: string;
    }
    expect(wireOf(Delivery).properties.address).toEqual({
      type: 'string',
      description: 'Where it applies, must be at least 5 characters long. Required in some cases.',
    });
    expect(accepted(Delivery, { ship: false }).address).toBeUndefined();
    expect(problems(Delivery, { ship: true })).toEqual([
      'address is required and must be at least 5 characters long',
    ]);
  });
});

describe('what cannot be strict', () => {
  it('includes @Type(() => Object), which takes free keys', () => {
    const Dto = dtoWith(Type(() => Object));
    expect(accepted(Dto, { value: { a: [1] } }).value).toEqual({ a: [1] });
    expect(inputOf(Dto).strictness.possible).toBe(false);
  });

  it('keeps a true schema for a map', async () => {
    class Stock {
      @v.Min(0, { each: true }) counts!: Map<string, number>;
    }
    expect(inputOf(Stock).strictness).toEqual({ possible: false, reason: 'counts is a map with free keys' });
    expect(wireOf(Stock).properties.counts).toEqual({
      type: 'object',
      additionalProperties: { type: 'number', minimum: 0 },
    });
    expect(accepted(Stock, { counts: { a: 1 } }).counts).toEqual(new Map([['a', 1]]));
    expect(problems(Stock, { counts: { a: -1 } })).toEqual(['counts.a must be at least 0']);
    await offerToClaude(Stock);
  });

  it('keeps a true schema for recursion', async () => {
    class Tree {
      @v.MinLength(2) name!: string;
      @v.IsOptional() @v.ValidateNested({ each: true }) @Type(() => Tree) children?: Tree[];
    }
    expect(inputOf(Tree).strictness).toMatchObject({
      possible: false,
      reason: expect.stringMatching(/children.* is recursive/),
    });
    const tree = (name) => ({ name: 'aa', children: [{ name: 'bb', children: [{ name }] }] });
    expect(accepted(Tree, tree('cc')).children[0].children[0]).toBeInstanceOf(Tree);
    expect(problems(Tree, tree('c'))).toEqual([
      'children[0].children[0].name must be at least 2 characters long',
    ]);
    await offerToClaude(Tree);
  });

  it('reflects classes that all refer to each other', () => {
    const classes = Array.from({ length: 30 }, () => class {});
    for (const from of classes) {
      classes.forEach((to, index) =>
        [v.IsOptional(), Type(() => to)].forEach((decorate) => decorate(from.prototype, `to${index}`)),
      );
    }
    expect(Object.keys(wireOf(classes[0]).$defs)).toHaveLength(30);
    expect(inputOf(classes[0]).shape).toHaveLength(22);
  });
});

describe('@JsonSchema', () => {
  it('is enforced, and closes an object that lists its properties', async () => {
    const Dto = dtoWith(
      JsonSchema({
        type: 'object',
        properties: { zip: { type: 'string', minLength: 5 }, mail: { type: 'string', format: 'email' } },
      }),
    );
    expect(problems(Dto, { value: { zip: '1', mail: 'x', zpi: 1 } })).toEqual([
      'value.zpi is not a known property (known: zip, mail)',
      'value.zip must be at least 5 characters long',
      'value.mail must be an email address',
    ]);
    expect(inputOf(Dto).strictness.possible).toBe(true);
    await offerToClaude(Dto);
  });

  it('adds to what reflection found', () => {
    expect(wireOf(dtoWith(JsonSchema({ examples: ['a'] }), v.IsString())).properties.value).toEqual({
      type: 'string',
      description: 'For example: "a".',
    });
  });

  it('says what goes into a transform, while the rules hold for what comes out', () => {
    const Dto = dtoWith(
      JsonSchema({ type: 'number' }),
      Transform(({ value }) => Math.round(value * 100)),
      v.IsInt(),
      v.Min(100),
    );
    expect(wireOf(Dto).properties.value).toEqual({ type: 'number' });
    expect(accepted(Dto, { value: 1.5 }).value).toBe(150);
  });

  it('never lets a nested class lose a property silently', () => {
    const Dto = dtoWith(
      JsonSchema({ type: ['object', 'null'] }),
      v.IsOptional(),
      Type(() => Line),
    );
    expect(accepted(Dto, { value: null }).value).toBeNull();
    expect(problems(Dto, { value: { sku: 'ABC', quantity: 1, more: 1 } })[0]).toMatch(
      /^value.more is not a known/,
    );
  });

  it.each([
    [{ type: ['string', 'number'] }, 1, true],
    [{ type: 'string', enum: ['a'], nullable: true }, null, 'b'],
    [{ oneOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] }, ['a'], 1],
    [{ type: 'array', prefixItems: [{ type: 'number' }], items: false }, [1], [1, 2]],
    [
      { allOf: [{ properties: { a: { type: 'number' } } }, { properties: { b: { type: 'number' } } }] },
      { a: 1, b: 2 },
      { b: 'x' },
    ],
    [{ type: 'number', multipleOf: 0.01 }, 0.07, 0.071],
    [{}, { any: [1] }, undefined],
  ])('takes %j', async (schema, good, bad) => {
    const Dto = dtoWith(JsonSchema(schema));
    expect(accepted(Dto, { value: good }).value).toEqual(good);
    expect(problems(Dto, { value: bad })[0]).toMatch(/^value/);
    await offerToClaude(Dto);
  });

  it.each([
    [{ type: 'text' }, '"text" is not a JSON Schema type'],
    [{ $ref: '#/components/schemas/Cat' }, "can't be followed"],
    [{ type: 'string', pattern: '(' }, 'not a valid regular expression'],
    [{ type: 'number', exclusiveMinimum: true }, 'must be a number'],
    [{ type: 'array', items: [{}] }, 'prefixItems'],
  ])('refuses %j at start-up', (schema, message) => {
    expect(configProblems(() => inputOf(dtoWith(JsonSchema(schema))))).toEqual([
      expect.stringContaining(message),
    ]);
  });

  it("changes nothing in the app's own conversion and whitelist, and nor does @Describe", () => {
    class Account {
      @v.IsString() name!: string;
      @Describe('Role') @JsonSchema({ type: 'string' }) role?: string;
    }
    const account = plainToInstance(Account, { name: 'a', role: 'admin' });
    expect(instanceToPlain(account)).toEqual({ name: 'a', role: 'admin' });
    v.validateSync(account, { whitelist: true });
    expect(account).toEqual({ name: 'a' });
  });
});

describe('inheritance and mapped types', () => {
  class Person {
    @Describe('Full name') @Transform(({ value }) => value.trim()) @v.MinLength(2) name!: string;
    @v.IsInt() age!: number;
    @Describe('Nickname') nick!: string;
  }

  it('inherits properties, and lets a subclass describe one anew', () => {
    class Employee extends Person {
      @Describe('Legal name') override name: string = undefined as never;
      @v.IsBoolean() manager!: boolean;
    }
    expect(schemaOf(Employee).required).toEqual(['name', 'age', 'nick', 'manager']);
    expect(schemaOf(Employee).properties.name).toEqual({
      type: 'string',
      description: 'Legal name',
      minLength: 2,
    });
  });

  it.each([true, false])('follows PartialType with skipNullProperties: %s', (skipNullProperties) => {
    class Patch extends PartialType(Person, { skipNullProperties }) {}
    expect(schemaOf(Patch)).toMatchObject({ required: [], properties: schemaOf(Person).properties });
    expect(accepted(Patch, { name: ' Al ' })).toEqual({ name: 'Al' });
    expect(problems(Patch, { age: null })).toEqual(['age must be an integer, not null']);
  });

  it('follows PickType, OmitType and IntersectionType', () => {
    class Mixed extends IntersectionType(PickType(Person, ['name']), OmitType(Line, ['quantity'])) {}
    expect(schemaOf(Mixed).properties).toEqual({
      name: schemaOf(Person).properties.name,
      sku: schemaOf(Line).properties.sku,
    });
  });
});

describe('Swagger', () => {
  enum Size {
    S = 's',
    L = 'l',
  }
  class Documented {
    @ApiProperty({ description: 'The title' }) @v.IsString() title!: string;
    @ApiProperty({ type: [String] }) @v.IsArray() tags!: string[];
    @ApiProperty({ type: () => Line, isArray: true }) lines!: Line[];
    @ApiProperty({ enum: Size, isArray: true }) sizes!: Size[];
    @ApiProperty({ type: 'array', items: { type: 'array', items: { type: 'number' } } }) grid!: number[][];
    @ApiPropertyOptional({ type: 'integer', nullable: true }) rank?: number | null;
    @ApiProperty({ enum: Size }) @v.IsString() hint!: string;
    @ApiProperty({ readOnly: true }) id!: string;
  }

  it('gives descriptions, element types and nullability', async () => {
    const { properties, required } = schemaOf(Documented);
    expect(properties).toEqual({
      title: { type: 'string', description: 'The title' },
      tags: { type: 'array', items: { type: 'string' } },
      lines: { type: 'array', items: schemaOf(Line) },
      sizes: { type: 'array', items: { type: 'string', enum: ['s', 'l'] } },
      grid: { type: 'array', items: { type: 'array', items: { type: 'number' } } },
      rank: { type: ['integer', 'null'] },
      hint: { type: 'string', description: 'Known values: "s", "l".' },
    });
    expect(required).not.toContain('rank');
    await offerToClaude(Documented);
  });

  it('gives the structure of a type that has no class', async () => {
    class Parcel {
      @ApiProperty({
        type: 'object',
        properties: { width: { type: Number, description: 'In mm' }, tags: { type: [String] } },
        required: ['width'],
      })
      size!: { width: number; tags?: string[] };
      @ApiProperty({ oneOf: [{ type: 'string' }, { type: 'integer' }] }) @v.IsNotEmpty() id!: string | number;
      @ApiProperty({ type: 'object', additionalProperties: { type: 'string' } })
      @v.IsObject()
      labels!: object;
      @ApiProperty({ type: 'object', properties: {} }) @v.IsObject() extra!: object;
    }
    const input = { size: { width: 1, tags: ['a'] }, id: 7, labels: { a: 'b' }, extra: { any: [1] } };
    expect(accepted(Parcel, input)).toEqual(input);
    expect(wireOf(Parcel).properties.size.properties.width).toEqual({ type: 'number', description: 'In mm' });
    expect(problems(Parcel, { ...input, size: {}, id: true, labels: { a: 1 } })).toEqual([
      'size.width is required and must be a number',
      expect.stringMatching(/^id must be a string or an integer/),
      'labels.a must be a string',
    ]);
    await offerToClaude(Parcel);
  });

  it('is not followed into a $ref', () => {
    const Dto = dtoWith(ApiProperty({ oneOf: [{ $ref: '#/components/schemas/Card' }] }));
    expect(configProblems(() => inputOf(Dto))).toEqual([expect.stringContaining('has no known type')]);
  });

  it('leaves a Date a Date, though it documents a string', () => {
    class Visit {
      @ApiProperty({ type: 'string', format: 'date-time' }) at!: Date;
    }
    expect(accepted(Visit, { at: '2030-01-01T00:00:00Z' }).at).toEqual(new Date('2030-01-01'));
  });

  it('follows its PartialType', () => {
    class Patch extends SwaggerPartialType(Documented) {}
    expect(schemaOf(Patch).required).toEqual([]);
    expect(schemaOf(Patch).properties.lines).toEqual(schemaOf(Documented).properties.lines);
  });

  it("reads its compiler plugin's notes", () => {
    class Generated {
      ids!: number[];
      note?: string;
      size?: { width: number; depth?: number };
      static _OPENAPI_METADATA_FACTORY() {
        return {
          ids: { required: true, type: () => [Number], description: 'Ids' },
          note: { required: false, type: () => String },
          size: {
            required: false,
            type: () => ({
              width: { required: true, type: () => Number },
              depth: { required: false, type: () => Number },
            }),
          },
        };
      }
    }
    expect(schemaOf(Generated)).toMatchObject({
      required: ['ids'],
      properties: {
        ids: { type: 'array', items: { type: 'number' }, description: 'Ids' },
        note: { type: 'string' },
        size: {
          type: 'object',
          properties: { width: { type: 'number' }, depth: { type: 'number' } },
          required: ['width'],
        },
      },
    });
  });
});

describe("the app's validation options", () => {
  class User {
    @v.IsUUID(undefined, { groups: ['update'] }) id!: string;
    @v.MinLength(2, { groups: ['create'] }) name!: string;
    @v.IsDefined({ always: true }) @v.IsInt({ always: true }) age!: number;
  }

  it("apply one group's rules, and keep other groups' properties from the model", () => {
    const create = inputOf(User, { validation: { groups: ['create'] } });
    expect(schemaOf(create).required).toEqual(['name', 'age']);
    expect(problems(create, { id: 'x', name: 'a', age: 1 })).toEqual([
      'id is not a known property (known: name, age)',
      'name must be at least 2 characters long',
    ]);
    expect(schemaOf(User).required).toEqual(['id', 'name', 'age']);
  });

  it('skip missing properties, except under @IsDefined', () => {
    const lenient = inputOf(User, { validation: { skipMissingProperties: true } });
    expect(schemaOf(lenient).required).toEqual(['age']);
    expect(accepted(lenient, { age: 1 })).toEqual({ age: 1 });
  });

  it('keep from the model what a whitelist would strip', () => {
    class Account {
      @v.IsString() name!: string;
      @Expose() admin!: boolean;
    }
    expect(schemaOf(inputOf(Account, { validation: { whitelist: true } })).required).toEqual(['name']);
  });
});

describe('class-transformer', () => {
  it('renames, excludes and keeps defaults', () => {
    class Renamed {
      @Expose({ name: 'order_id' }) @v.MinLength(2) orderId!: string;
      @Exclude() internal: string = 'kept';
      @Expose() @v.IsInt() page: number = 1;
      @v.IsEmpty() owner?: string;
      @Expose() get label(): string {
        return `#${this.orderId}`;
      }
    }
    expect(Object.keys(schemaOf(Renamed).properties)).toEqual(['order_id', 'page']);
    expect(accepted(Renamed, { order_id: '12' })).toEqual({ orderId: '12', internal: 'kept', page: 1 });
    expect(problems(Renamed, { order_id: '1' })).toEqual(['order_id must be at least 2 characters long']);
  });

  it('converts as plainToInstance does', () => {
    class Base {
      @Transform(({ value }) => `${value}a`)
      @Transform(({ value }) => `${value}b`)
      @v.IsString()
      text!: string;
    }
    @Exclude()
    class Child extends Base {
      @Expose() @Transform(({ value, key, obj }) => `${value}${key}${obj.count}`) override text: string =
        undefined as never;
      @Expose() @Transform(() => 0, { toPlainOnly: true }) @Type(() => Number) @v.IsInt() count!: number;
      @Expose() @Transform(({ value }) => value ?? 'filled') @v.IsOptional() @v.IsString() missing?: string;
      @Expose() @Type(() => Date) days!: Set<Date>;
      @Expose() @Type(() => Line) byName!: Map<string, Line>;
    }
    const raw = {
      text: 't',
      count: 2,
      days: ['2030-01-01T00:00:00Z'],
      byName: { a: { sku: 'ABC', quantity: 1 } },
    };
    expect(accepted(Child, raw)).toStrictEqual(plainToInstance(Child, raw));
  });
});

describe('a DTO that cannot be understood', () => {
  interface Address {
    street: string;
  }
  class Money {
    cents = 0;
  }

  it('is refused with class, property and the line to add, all at once', () => {
    class Unclear {
      @v.IsOptional() address?: Address;
      @v.IsArray() tags!: string[];
      @v.ValidateNested() nested!: Address;
      @v.IsOptional() price?: Money;
      @v.IsString() @v.Min(1) both!: string;
      @v.IsEmail() emails!: string[];
      @Type(() => Date) @v.IsDateString() day!: Date;
      @Type((help) => (help!.object.a ? Line : Money)) either!: object;
      @Type(() => undefined as never) circular!: object;
      @Exclude() @v.IsString() hidden!: string;
      @v.IsString() größe!: string;
    }
    expect(configProblems(() => inputOf(Unclear))).toEqual(
      [
        /^Unclear.address has no known type.*interface.*"import type".*@JsonSchema/,
        /^Unclear.tags is a list.*@IsString\(\{ each: true \}\)/,
        /^Unclear.nested has @ValidateNested but no class.*@Type\(\(\) => TheClass\)/,
        /^Unclear.price is of the class Money, which has no decorated properties/,
        /^Unclear.both can never be valid.*@Min and @IsString/,
        /^Unclear.emails is a list, so @IsEmail can never pass.*each: true/,
        /^Unclear.day can never be valid.*@Type\(\(\) => Date\) and @IsDateString/,
        /^Unclear.either has a @Type function that looks at the input.*discriminator/,
        /^Unclear.circular .*circular import/,
        /^Unclear.hidden is excluded from the input, yet its rules require it/,
        /^Unclear.größe can't be sent.*@Expose\(\{ name/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it('is refused when nothing on it is decorated, or it cannot be built', () => {
    class Bare {
      id!: string;
    }
    class Needy {
      @v.IsString() id: string;
      constructor(from: { id: string }) {
        this.id = from.id;
      }
    }
    expect(configProblems(() => inputOf(Bare))[0]).toMatch(/^Bare has no decorated properties.* id\./);
    expect(configProblems(() => inputOf(Needy))[0]).toMatch(/^new Needy\(\) throws/);
  });

  it.each([undefined, Object, String, {}, () => Line])('is refused when it is %p', (source) => {
    expect(configProblems(() => inputOf(source))[0]).toMatch(/^Expected a DTO class or a Standard Schema/);
  });
});
