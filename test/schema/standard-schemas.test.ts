import { accepted, configProblems, inputOf, offerToClaude, problems, wireOf } from './inputs';
import { randomUUID } from 'node:crypto';
import { z } from 'zod';

describe('a zod schema', () => {
  const order = z.object({
    id: z.uuid().default(() => randomUUID()),
    name: z.string().trim().max(3).describe('Short name'),
    count: z.int().min(1),
    currency: z.enum(['EUR', 'USD']).nullable(),
    due: z.iso.date().transform((day) => new Date(day)),
    pay: z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('card'), last4: z.string().describe('Digits') }),
      z.object({ kind: z.literal('cash') }),
    ]),
  });
  const raw = {
    name: ' abc ',
    count: 1,
    currency: 'eur',
    due: '2030-01-01',
    pay: { kind: 'card', last4: '1' },
  };

  it('becomes a strict schema', async () => {
    expect(wireOf(order).properties).toMatchObject({
      name: { type: 'string', description: 'Short name. At most 3 characters.' },
      count: { type: 'integer', description: 'At least 1.' },
    });
    expect(wireOf(order).properties.id).toEqual({ type: 'string', format: 'uuid' });
    expect(inputOf(order).strictness).toEqual({ possible: true, optional: 1, unions: 2 });
    await offerToClaude(order);
  });

  it('converts, and what was shown is what is restored', () => {
    const spec = inputOf(order);
    const value = accepted(order, raw);
    expect(value).toMatchObject({ name: 'abc', currency: 'EUR', due: new Date('2030-01-01') });
    expect(spec.restore(spec.store(value))).toStrictEqual(value);
    expect(spec.show(spec.store(value)).fields).toContainEqual({
      path: 'pay.last4',
      label: 'Pay: Last 4',
      description: 'Digits',
      value: '1',
    });
  });

  it('refuses unknown properties that zod would strip, and names each field', () => {
    expect(problems(order, { ...raw, pay: { kind: 'cash', last4: '1' } })).toEqual([
      'pay.last4 is not a known property (known: kind)',
    ]);
    expect(problems(order, { ...raw, count: 0 })).toEqual([expect.stringMatching(/^count: Too small/)]);
  });

  it('awaits an async refinement', async () => {
    const spec = inputOf(z.object({ a: z.string().refine(async (a) => a === 'ok', 'not ok') }));
    expect(await spec.check({ a: 'no' })).toEqual({ ok: false, problems: ['a: not ok'] });
  });

  const tree = z.object({
    name: z.string(),
    get children() {
      return z.array(tree).optional();
    },
  });
  const shared = z.object({ a: z.number() }).meta({ id: 'Shared' });

  it.each([
    ['a record', z.record(z.enum(['a']), z.number()), { a: 1 }, { A: 1 }, false],
    ['a loose object', z.looseObject({ a: z.number() }), { a: 1, b: 2 }, { a: '' }, false],
    ['a tuple', z.tuple([z.number(), z.string()]), [1, 'a'], ['a', 1], false],
    [
      'an intersection',
      z.intersection(z.object({ a: z.number() }), z.object({ b: z.number() })),
      { a: 1, b: 2 },
      { a: 1, b: 2, c: 3 },
      true,
    ],
    [
      'recursion',
      tree,
      { name: 'a', children: [{ name: 'b' }] },
      { name: 'a', children: [{ name: 'b', x: 1 }] },
      false,
    ],
    ['any JSON', z.json(), { a: [null] }, undefined, false],
    [
      'a definition used twice',
      z.object({ x: shared, y: shared }),
      { x: { a: 1 }, y: { a: 2 } },
      { x: { a: 1 }, y: {} },
      true,
    ],
    ['a union', z.union([z.string(), z.object({ a: z.number() })]), 'a', true, true],
    ['a prefix', z.string().startsWith('a.'), 'a.b', 'b', true],
    ['a pattern that JSON Schema has no form for', z.string().regex(new RegExp('^a\\-b$')), 'a-b', 'b', true],
    ['a time in UTC', z.iso.datetime(), '2030-01-01T00:00:00Z', '2030-01-01T00:00:00+01:00', true],
  ])('takes %s', async (_, value, good, bad, strict) => {
    const schema = z.object({ value });
    expect(accepted(schema, { value: good })).toEqual({ value: good });
    expect(problems(schema, { value: bad })[0]).toMatch(/^value/);
    expect(inputOf(schema).strictness.possible).toBe(strict);
    expect(inputOf(schema).canBeExpressedBy(wireOf(schema))).toBe(true);
    await offerToClaude(schema);
  });

  it('may be recursive at the root', async () => {
    expect(problems(tree, { name: 'a', children: [{ name: 1 }] })).toEqual([
      'children[0].name must be a string',
    ]);
    await offerToClaude(tree);
  });

  it('has a shape that ignores descriptions, defaults and order', () => {
    const shape = (fields) => inputOf(z.object(fields)).shape;
    const first = shape({ a: z.string(), description: z.number().default(1) });
    expect(shape({ description: z.number().default(2), a: z.string().describe('A') })).toBe(first);
    expect(shape({ a: z.string(), description: z.number().max(5).default(1) })).not.toBe(first);
  });

  it.each([
    [z.string(), /must describe one object/],
    [z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]), /must describe one object/],
    [z.object({ at: z.date() }), /can't be written as JSON Schema.*ISO date/],
    [z.object({ 'a b': z.string() }), /property "a b"/],
    [
      { '~standard': { vendor: 'other', validate: (value) => ({ value }) } },
      /^The other schema has no JSON Schema/,
    ],
  ])('is refused when it cannot be an input (%#)', (schema, message) => {
    expect(configProblems(() => inputOf(schema))).toEqual([expect.stringMatching(message)]);
  });
});
