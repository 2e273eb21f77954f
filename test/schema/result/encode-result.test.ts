import { Readable } from 'node:stream';
import { runInNewContext } from 'node:vm';
import { Exclude, Expose, instanceToPlain, Transform, Type } from 'class-transformer';
import fc from 'fast-check';
import { ToolContent, ToolFailure } from 'toolgate';
import { encodeResult } from '../../../src/schema/result/encode-result';

const text = (value, maxChars = 100_000, expose?) => encodeResult(value, maxChars, expose) as string;
const seen = (value, expose?) => JSON.parse(text(value, 100_000, expose));
const make = <T extends object>(type: new () => T, fields: object) => Object.assign(new type(), fields);

class User {
  id = 1;
  @Exclude() password = 'hunter2';
}

describe('any value can be sent', () => {
  it('sends plain data as JSON.stringify does', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
        expect(text({ value })).toBe(JSON.stringify({ value }));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('gives well-formed text that is never blank or too long, for anything at all', () => {
    const anything = fc.anything({
      withBigInt: true,
      withMap: true,
      withSet: true,
      withDate: true,
      withBoxedValues: true,
      withTypedArray: true,
      withSparseArray: true,
      withNullPrototype: true,
      withUnicodeString: true,
    });
    fc.assert(
      fc.property(anything, fc.integer({ min: 100, max: 400 }), (value, maxChars) => {
        const result = text(value, maxChars);
        const whole = text(value, Infinity);
        expect([/\S/.test(result), result.isWellFormed(), result.length <= maxChars]).toEqual([
          true,
          true,
          true,
        ]);
        if (whole.length <= maxChars) expect(result).toBe(whole);
        else expect(whole.startsWith(result.slice(0, result.lastIndexOf('\n[Cut:')))).toBe(true);
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  it.each([
    ['text as it is', 'Order shipped.', 'Order shipped.'],
    ['nothing as a sentence', undefined, 'Done. The tool returned no value.'],
    ['null', null, 'null'],
    ['empty text in quotes', '', '""'],
    ['blank text in quotes', ' \n', '" \\n"'],
    ['a lone surrogate replaced', 'a\ud800b', 'a\ufffdb'],
    ['a lone surrogate in data escaped', ['\ud800'], '["\\ud800"]'],
    ['a BigInt with every digit', { id: 9007199254740993n }, '{"id":"9007199254740993"}'],
    ['NaN by name', [NaN, -Infinity], '["NaN","-Infinity"]'],
    ['dates', [new Date(0), new Date(NaN)], '["1970-01-01T00:00:00.000Z",null]'],
    ['a Map of names as an object', new Map([['a', 1n]]), '{"a":"1"}'],
    [
      'another Map as pairs',
      new Map<any, any>([
        [1, 'a'],
        ['1', 'b'],
      ]),
      '[[1,"a"],["1","b"]]',
    ],
    ['a Set and an iterator as lists', [new Set([1]), new Map([[1, 2]]).values()], '[[1],[2]]'],
    ["another realm's values", runInNewContext('({ a: new Set([{ b: 1n }]) })'), '{"a":[{"b":"1"}]}'],
    ['bytes by their size', { file: Buffer.alloc(3000) }, '{"file":"[Binary data, 3000 bytes]"}'],
    ['a vector as numbers', new Float32Array([1, 0.5]), '[1,0.5]'],
    ['a stream by name', [Readable.from([])], '["[Stream, not read]"]'],
    ['a promise by name', [Promise.resolve(1)], '["[Promise, not awaited]"]'],
    [
      'a "__proto__" key as data',
      Object.assign(JSON.parse('{"__proto__":{"a":1}}'), { n: 1n }),
      '{"__proto__":{"a":1},"n":"1"}',
    ],
    ['a block-like object as data', [{ type: 'text', text: 'x' }], '[{"type":"text","text":"x"}]'],
  ])('sends %s', (_title, value, expected) => expect(text(value)).toBe(expected));

  it('still reads Maps after it has met a proxy of one', () => {
    const map = new Map([['a', 1]]);
    expect(seen([new Proxy(map, {}), map])[1]).toEqual({ a: 1 });
  });

  it('marks a cycle, and repeats what is only shared', () => {
    const shared = { n: 1 };
    const order: any = { a: shared, b: shared, lines: [] };
    order.lines.push({ order });
    expect(seen(order)).toEqual({ a: shared, b: shared, lines: [{ order: '[Circular]' }] });
    expect(order.lines[0].order).toBe(order);
  });

  it('marks a cycle that runs through toJSON', () => {
    const node = { toJSON: () => ({ self: node }) };
    expect(seen(node)).toEqual({ self: '[Circular]' });
  });

  it("keeps a returned exception's text from the model, unless it is a ToolFailure", async () => {
    const leaky = Object.assign(new TypeError('postgres://app:hunter2@db'), {
      toJSON: () => ({ key: 'hunter2' }),
    });
    expect(
      seen(await Promise.allSettled([Promise.reject(leaky), Promise.reject(new ToolFailure('No order.'))])),
    ).toEqual([
      { status: 'rejected', reason: '[TypeError]' },
      { status: 'rejected', reason: '[Error: No order.]' },
    ]);
  });

  it('never calls a function property', () => {
    const remove = jest.fn();
    class Row {
      @Expose() id = 1;
      @Expose() remove = remove;
    }
    expect(seen([{ remove }, new Row()])).toEqual([{}, { id: 1 }]);
    expect(seen(new Row(), Row)).toEqual({ id: 1 });
    expect(remove).not.toHaveBeenCalled();
  });
});

describe('an oversized value', () => {
  it('is cut with a notice, between whole characters', () => {
    for (const maxChars of [200, 201]) {
      expect(text('😀'.repeat(2_500_000), maxChars)).toMatch(/^(😀)+\n\[Cut: the result is too long/u);
    }
  });

  it('is not read far past the limit', () => {
    let reads = 0;
    const row = {
      get id() {
        return ++reads;
      },
    };
    expect(text(Array(1_000_000).fill(row), 1000)).toContain('[Cut:');
    expect(reads).toBeLessThan(1000);
  });

  it('ends when it is endless, or doubles at every level', () => {
    let tree: any = [];
    for (let level = 0; level < 90; level++) tree = [tree, tree];
    const endless = (function* () {
      for (;;) yield null;
    })();
    for (const value of [tree, endless, Array(2 ** 32 - 1)])
      expect(text(value, 1000)).toContain('[Cut: the result');
  });

  it('is cut where it nests too deeply', () => {
    let chain: any = 'end';
    for (let level = 0; level < 100_000; level++) chain = { next: chain };
    expect(text(chain)).toContain('"[Cut: nested more than 100 deep]"');
  });
});

describe('toJSON and @Exclude', () => {
  it('hold at every depth and in every container', () => {
    const card = { number: '4111', toJSON: () => ({ last: '11', owner: new User() }) };
    expect(seen({ a: [new Map([['u', new Set([new User()])]])], card })).toEqual({
      a: [{ u: [{ id: 1 }] }],
      card: { last: '11', owner: { id: 1 } },
    });
  });

  it('both hold on one object', () => {
    class Account extends User {
      token = 'secret';
      toJSON() {
        const { token: _token, ...rest } = this as any;
        return rest;
      }
    }
    expect(seen([new Account()])).toEqual([{ id: 1 }]);
  });

  it('hold when toJSON gives the object itself, or another with a toJSON', () => {
    class Same extends User {
      toJSON() {
        return this;
      }
    }
    expect(seen(new Same())).toEqual({ id: 1 });
    expect(seen({ toJSON: () => ({ secret: 1, toJSON: () => ({ id: 2 }) }) })).toEqual({ id: 2 });
  });

  it('agree with instanceToPlain on names, getters, transforms, groups and types', () => {
    class Order {
      @Expose({ name: 'order_id' }) id = 7;
      @Transform(({ value }) => `**${value.slice(-2)}`) card = '4111';
      @Transform(() => 'input only', { toClassOnly: true }) note = 'n';
      @Expose({ groups: ['admin'] }) margin = 0.3;
      @Exclude({ toClassOnly: true }) createdBy = 'u1';
      @Exclude({ toPlainOnly: true }) pin = '1234';
      @Type(() => User) buyers = [{ id: 2, password: 'x' }];
      @Expose() get label() {
        return `#${this.id}`;
      }
    }
    expect(seen(new Order())).toEqual(instanceToPlain(new Order()));
    expect(seen(new Order())).toMatchObject({ order_id: 7, card: '**11', buyers: [{ id: 2 }], label: '#7' });
  });

  it('apply a transform once, whether or not toJSON has', () => {
    class Price {
      @Transform(({ value }) => value / 100) amount = 500;
    }
    class Spread extends Price {
      toJSON() {
        return { ...(this as any) };
      }
    }
    class Converted extends Price {
      toJSON() {
        return instanceToPlain(this);
      }
    }
    expect(seen([new Spread(), new Converted()])).toEqual([{ amount: 5 }, { amount: 5 }]);
  });

  it('keep a class-wide @Exclude in subclasses', () => {
    @Exclude()
    class Closed {
      @Expose() id = 1;
      secret = 's';
    }
    class Child extends Closed {
      more = 'm';
    }
    expect(seen([new Closed(), new Child()])).toEqual([{ id: 1 }, { id: 1 }]);
  });
});

describe('expose', () => {
  class LineView {
    @Expose() sku!: string;
  }
  class OrderView {
    @Expose() id!: number;
    @Expose() placed!: Date;
    @Expose() @Type(() => LineView) lines!: LineView[];
    @Expose() first!: LineView;
    @Expose() tags!: string[];
    @Expose() extra!: object;
    @Expose() @Type(() => Object) custom!: object;
  }
  const line = { sku: 'A', cost: 3 };

  it('shows only exposed fields, at every depth, of one result or a list', () => {
    const row = { id: 1, margin: 0.3, placed: new Date(0), lines: [line], first: line, tags: ['x'] };
    const shown = {
      id: 1,
      placed: '1970-01-01T00:00:00.000Z',
      lines: [{ sku: 'A' }],
      first: { sku: 'A' },
      tags: ['x'],
    };
    expect(seen(row, OrderView)).toEqual(shown);
    expect(seen([row], OrderView)).toEqual([shown]);
  });

  it('holds for a Map, whether it holds results or stands for one', () => {
    expect(seen(new Map([['first', line]]), LineView)).toEqual({ first: { sku: 'A' } });
    expect(seen(new Map(Object.entries(line)), LineView)).toEqual({ sku: 'A' });
  });

  it('shows an object of no known class only under @Type(() => Object)', () => {
    expect(seen({ extra: line, tags: [line], custom: { line, user: new User() } }, OrderView)).toEqual({
      extra: '[Not exposed]',
      tags: ['[Not exposed]'],
      custom: { line, user: { id: 1 } },
    });
  });

  it("never brings back what the result's own class hides", () => {
    class Greedy {
      @Expose() id!: number;
      @Expose() password!: string;
      @Expose() token!: string;
    }
    class Account extends User {
      token = 'secret';
      toJSON() {
        return { id: this.id, password: this.password };
      }
    }
    expect(seen(new Account(), Greedy)).toEqual({ id: 1 });
  });

  it("is not widened by the types of the result's own class", () => {
    class Wide {
      @Expose() sku!: string;
      @Expose() cost!: number;
    }
    class Entity {
      @Type(() => Wide) first = make(Wide, line);
      @Type(() => Object) extra = line;
    }
    expect(seen(new Entity(), OrderView)).toEqual({ first: { sku: 'A' }, extra: '[Not exposed]' });
  });

  it('applies the names, getters and transforms of the class', () => {
    class PersonView {
      first!: string;
      @Expose({ name: 'person_id' }) id!: number;
      @Expose() @Transform(({ obj }) => obj.team.name) teamName!: string;
      @Expose() get initial() {
        return this.first[0];
      }
    }
    const shown = { person_id: 1, teamName: 'Ops', initial: 'A' };
    const person = { first: 'Ada', team: { name: 'Ops', budget: 1 } };
    expect(
      seen(
        [
          { ...person, id: 1 },
          { ...person, person_id: 1 },
        ],
        PersonView,
      ),
    ).toEqual([shown, shown]);
  });

  it('follows a discriminator', () => {
    class Card {
      @Expose() last!: string;
    }
    class Bank {
      @Expose() bank!: string;
    }
    class Payments {
      @Expose()
      @Type(() => Object, {
        discriminator: {
          property: 'kind',
          subTypes: [
            { name: 'card', value: Card },
            { name: 'bank', value: Bank },
          ],
        },
      })
      all!: (Card | Bank)[];
    }
    const all = [
      { kind: 'card', last: '11', number: '4111' },
      make(Bank, { bank: 'B', iban: 'X' }),
      { kind: 'cash', till: 1 },
    ];
    expect(seen({ all }, Payments)).toEqual({
      all: [{ kind: 'card', last: '11' }, { kind: 'bank', bank: 'B' }, '[Not exposed]'],
    });
  });
});

describe('ToolContent', () => {
  const png = (data = 'aGk=', media_type = 'image/png'): any => ({
    type: 'image',
    source: { type: 'base64', media_type, data },
  });
  const blocks = (parts, maxChars = 1000) => encodeResult(new ToolContent(parts), maxChars);

  it('sends text, images and documents as blocks', () => {
    const pdf = {
      type: 'document',
      title: 'Note',
      source: { type: 'base64', media_type: 'application/pdf', data: 'aGk=' },
    };
    const stored = { type: 'image', source: { type: 'file', file_id: 'file_1' } };
    expect(blocks(['Scan:', png(), pdf, stored])).toEqual([
      { type: 'text', text: 'Scan:' },
      png(),
      pdf,
      stored,
    ]);
  });

  it('drops blank text and cache marks, and is never empty', () => {
    expect(blocks([' ', { ...png(), cache_control: { type: 'ephemeral' } }])).toEqual([png()]);
    expect(blocks([''])).toBe('Done. The tool returned no value.');
  });

  it('counts text and text documents against one limit, and images against none', () => {
    const document = {
      type: 'document',
      source: { type: 'text', media_type: 'text/plain', data: 'b'.repeat(900) },
    };
    const [first, second, ...rest] = blocks([
      'a'.repeat(600),
      document,
      'more',
      png('A'.repeat(4000)),
    ]) as any[];
    expect(first.text.length + second.source.data.length).toBe(1000);
    expect(second.source.data).toContain('[Cut:');
    expect(rest).toEqual([png('A'.repeat(4000))]);
  });

  it('says so when text is lost after the limit was met exactly', () => {
    expect((blocks(['a'.repeat(1000), 'more']) as any[])[1].text).toContain('[Cut:');
  });

  it.each([
    [png('aGk=', 'image/tiff'), 'media type must be'],
    [png('data:image/png;base64,aGk='), 'must be base64'],
    [png(Buffer.from('hi') as any), 'must be base64'],
    [png('A'.repeat(6_000_000)), 'too large'],
    [{ type: 'tool_use', id: 'x' }, 'not text, an image or a document'],
    [null, 'not text, an image or a document'],
  ])('puts a notice in place of a block that the API would refuse (%#)', (part, why) => {
    expect(blocks([part])).toEqual([{ type: 'text', text: expect.stringContaining(why) }]);
  });
});
