import { accepted, configProblems, inputOfArgs, problems, schemaOf } from './inputs';
import * as v from 'class-validator';

enum Size {
  S = 's',
  L = 'l',
}
class Line {
  @v.Min(1) quantity!: number;
}

describe('@Arg parameters', () => {
  it('take the same path as a DTO', () => {
    const spec = inputOfArgs(
      [
        { name: 'id', description: 'Ten digits', designType: String, rules: [v.Length(10, 10)] },
        { name: 'limit', optional: true, designType: Number, rules: [v.IsInt()] },
        { name: 'sizes', type: [Size] },
        { name: 'since', type: Date },
        { name: 'lines', type: Line, designType: Array },
      ],
      'Orders.find',
    );
    expect(schemaOf(spec)).toEqual({
      type: 'object',
      properties: {
        id: { type: 'string', description: 'Ten digits', minLength: 10, maxLength: 10 },
        limit: { type: 'integer' },
        sizes: { type: 'array', items: { type: 'string', enum: ['s', 'l'] } },
        since: { type: 'string', format: 'date-time' },
        lines: { type: 'array', items: schemaOf(Line) },
      },
      required: ['id', 'sizes', 'since', 'lines'],
      additionalProperties: false,
    });
    const raw = { id: '1234567890', sizes: ['S'], since: '2030-01-01', lines: [{ quantity: 1 }] };
    const value = accepted(spec, raw);
    expect(value).toEqual({ ...raw, sizes: ['s'], since: new Date('2030-01-01') });
    expect(spec.restore(spec.store(value))).toStrictEqual(value);
    expect(problems(spec, { ...raw, lines: [{ quantity: 0 }] })).toEqual([
      'lines[0].quantity must be at least 1',
    ]);
  });

  it('may be none', () => {
    const spec = inputOfArgs([], 'Orders.count');
    expect(spec.show(spec.store(accepted(spec, {})))).toEqual({ input: {}, fields: [] });
    expect(problems(spec, { a: 1 })).toEqual(['a is not a known property (there are none)']);
  });

  it("stay required and checked under the app's options", () => {
    const validation = { groups: ['create'], skipMissingProperties: true, whitelist: true };
    const spec = inputOfArgs(
      [
        { name: 'a', type: String },
        { name: 'b', rules: [v.Min(1)] },
      ],
      'Orders.make',
      { validation },
    );
    expect(problems(spec, { b: 0 })).toEqual(['a is required and must be a string', 'b must be at least 1']);
  });

  it('keep to an enum type beside a wider rule', () => {
    const spec = inputOfArgs([{ name: 'size', type: Size, rules: [v.IsString()] }], 'Orders.size');
    expect(problems(spec, { size: 'm' })).toEqual(['size must be one of "s", "l"']);
  });

  it('are remembered, but never confused with those of a method of the same name', () => {
    const spec = (type) => inputOfArgs([{ name: 'a', type }], 'Orders.same');
    expect(spec(String)).toBe(spec(String));
    expect(schemaOf(spec(Number)).properties.a.type).toBe('number');
    const [one, other] = [[v.Min(1)], [v.Min(2)]].map((rules) =>
      inputOfArgs([{ name: 'a', rules }], 'Orders.same'),
    );
    expect(one.shape).not.toBe(other.shape);
  });

  it('are refused with the line to add', () => {
    const args = [
      { name: 'constructor', type: String },
      { name: 'n', type: Number, rules: [v.IsInt as never] },
      { name: 'filter', designType: Object },
      { name: 'ids', designType: Array },
    ];
    expect(configProblems(() => inputOfArgs(args, 'Orders.bad'))).toEqual([
      expect.stringMatching(/^Orders.bad: @Arg\('constructor'\).*Rename it/),
      expect.stringMatching(/^Orders.bad: @Arg\('n'\).*Write IsInt\(\)/),
      expect.stringMatching(/^Orders.bad: @Arg\('filter'\).*interface.*@Arg\('filter', \{ type: String \}\)/),
      expect.stringMatching(/^Orders.bad: @Arg\('ids'\).*@Arg\('ids', \{ type: \[String\] \}\)/),
    ]);
  });
});
