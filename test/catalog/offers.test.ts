import { IsObject, IsOptional, IsString } from 'class-validator';
import fc from 'fast-check';
import { Tool, ToolConfigError, Write } from 'toolgate';
import { anyone, catalogOf, description } from './catalog-of';

function dto(optional: number) {
  class Dto {}
  IsString()(Dto.prototype, 'id');
  for (let index = 0; index < optional; index++) {
    IsString()(Dto.prototype, `p${index}`);
    IsOptional()(Dto.prototype, `p${index}`);
  }
  return Dto;
}

function toolsOf(specs: Record<string, { optional?: number; write?: boolean; [option: string]: unknown }>) {
  class Tools {}
  for (const [name, { optional = 0, write, ...options }] of Object.entries(specs)) {
    const descriptor = { value(_input) {} };
    Object.defineProperty(Tools.prototype, name, descriptor);
    Tool({ description, input: dto(optional), ...options })(Tools.prototype, name, descriptor);
    if (write) Write()(Tools.prototype, name, descriptor);
  }
  return Tools;
}

class MapDto {
  @IsObject() labels!: Record<string, string>;
}

describe('roles', () => {
  const Tools = toolsOf({ open: {}, staff: { roles: ['buyer', 'manager'] }, boss: { roles: ['manager'] } });

  it('hide a tool from actors with none of them', () => {
    const { names } = catalogOf([Tools]);
    expect(names()).toEqual(['open']);
    expect(names({ id: 'a', roles: ['buyer'] })).toEqual(['open', 'staff']);
    expect(names({ id: 'a', roles: ['manager'] })).toEqual(['open', 'staff', 'boss']);
  });

  it('give the very same array to all who see the same tools', () => {
    const { catalog } = catalogOf([Tools]);
    expect(catalog.definitions({ id: 'a', roles: ['manager'] })).toBe(
      catalog.definitions({ id: 'b', roles: ['x', 'buyer', 'manager'] }),
    );
    expect(catalog.definitions({ id: 'a', roles: ['unheard-of'] })).toBe(catalog.definitions(anyone));
  });
});

describe('server tools', () => {
  const search = { type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' };

  it('for search, fetch and code are passed on', () => {
    const tools = [
      { type: 'web_search_20260318', name: 'web_search', max_uses: 3 },
      { type: 'web_fetch_20250910', name: 'web_fetch' },
      { type: 'code_execution_20260521', name: 'code_execution' },
      search,
    ];
    expect(catalogOf(tools).catalog.definitions(anyone)).toEqual(tools);
    expect(Object.isFrozen(tools[0])).toBe(false);
  });

  it.each([
    [{ type: 'bash_20250124', name: 'bash' }, /Write it as a @Tool method/],
    [{ type: 'memory_20250818', name: 'memory' }, /Write it as a @Tool method/],
    [{ type: 'computer_toolset_20260801' }, /Write it as a @Tool method/],
    [{ type: 'mcp_toolset', mcp_server_name: 'erp' }, /past the gate/],
    [{ name: 'refund', input_schema: { type: 'object' } }, /nothing would handle/],
    [{ type: 'web_search_20260318', name: 'search' }, /name: 'web_search'/],
    [{ ...search, defer_loading: true }, /never deferred/],
    [
      {
        type: 'web_fetch_20250910',
        name: 'web_fetch',
        defer_loading: true,
        cache_control: { type: 'ephemeral' },
      },
      /Remove one/,
    ],
  ])('refuse %j', (tool, problem) => {
    expect(catalogOf([tool]).problems).toEqual([expect.stringMatching(problem)]);
  });

  it('gain a search tool for those who see a deferred tool, unless there is one', () => {
    const Tools = toolsOf({ open: {}, rare: { defer: true, roles: ['admin'] } });
    const admin = { id: 'a', roles: ['admin'] };
    expect(catalogOf([Tools]).names()).toEqual(['open']);
    expect(catalogOf([Tools]).catalog.definitions(admin).slice(1)).toMatchObject([
      { name: 'rare', defer_loading: true },
      { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' },
    ]);
    expect(catalogOf([Tools, search]).names(admin)).toEqual(['open', 'rare', 'tool_search_tool_regex']);
  });
});

describe('the strict budget', () => {
  it('goes to writes first, then to the cheapest, and keeps the order of the tools', () => {
    const { strict, names } = catalogOf([
      toolsOf({ wide: { optional: 6 }, narrow: { optional: 2 }, pay: { optional: 20, write: true } }),
    ]);
    expect(strict()).toEqual(['narrow', 'pay']);
    expect(names()).toEqual(['wide', 'narrow', 'pay']);
  });

  it('holds 20 of 500 tools, and says so in one warning', () => {
    const specs = Object.fromEntries(
      Array.from({ length: 500 }, (_, index) => [`t${index}`, { write: index === 499 }]),
    );
    const { strict, warnings } = catalogOf([toolsOf(specs)]);
    expect(strict()).toHaveLength(20);
    expect(strict()).toContain('t499');
    expect(warnings).toEqual([
      expect.stringMatching(
        /^toolgate: 480 tools are sent without strict mode.*\n- t19, t20, .*limit of 20 strict tools.*$/,
      ),
    ]);
  });

  it('is never passed, and leaves out no tool that would fit', () => {
    const spec = fc.record({ optional: fc.nat(26), write: fc.boolean() });
    fc.assert(
      fc.property(
        fc.array(fc.oneof(spec, fc.constant({ optional: 0, write: false })), {
          minLength: 1,
          maxLength: 45,
          size: 'max',
        }),
        (list) => {
          const specs = Object.fromEntries(list.map((item, index) => [`t${index}`, item]));
          const chosen = catalogOf([toolsOf(specs)]).strict();
          const spent = chosen.reduce((sum, name) => sum + specs[name].optional, 0);
          expect(chosen.length <= 20 && spent <= 24).toBe(true);
          const fitting = Object.keys(specs).filter(
            (name) => !chosen.includes(name) && spent + specs[name].optional <= 24,
          );
          expect(chosen.length === 20 ? [] : fitting).toEqual([]);
        },
      ),
      { seed: 3, numRuns: 25 },
    );
  });

  it('is spent on what each actor sees, and reports a tool once', () => {
    const { strict, warnings } = catalogOf([
      toolsOf({ list: { optional: 10 }, pay: { optional: 20, write: true, roles: ['admin'] } }),
    ]);
    expect(warnings).toEqual([expect.stringMatching(/list: past the limit of 24 optional properties/)]);
    expect([strict(), strict({ id: 'a', roles: ['admin'] })]).toEqual([['list'], ['pay']]);
    expect(warnings).toHaveLength(1);
  });

  it('reports a schema that can never be strict', () => {
    const { strict, warnings } = catalogOf([
      toolsOf({ tag: { input: MapDto }, huge: { optional: 25 }, fine: {} }),
    ]);
    expect(strict()).toEqual(['fine']);
    expect(warnings).toEqual([
      expect.stringMatching(/- tag: .*labels.*\n- huge: it has 25 optional properties/),
    ]);
  });

  it('is shared with the typed answer, which comes first', () => {
    const { catalog, strict, warnings } = catalogOf([toolsOf({ a: { optional: 4 }, b: { optional: 10 } })]);
    const Answer = dto(15);
    expect([strict(anyone, Answer), strict(anyone, Answer), strict()]).toEqual([['a'], ['a'], ['a', 'b']]);
    expect(warnings).toHaveLength(1);
    expect(catalog.output(Answer)).toBe(catalog.output(Answer));
    expect(() => strict(anyone, dto(25))).toThrow(ToolConfigError);
    expect(() => strict(anyone, MapDto)).toThrow(/"output"/);
  });

  it.each([String, 'text', null, { type: 'object' }])('refuses %p as a typed answer', (output) => {
    expect(() => catalogOf([]).catalog.output(output)).toThrow(ToolConfigError);
  });

  it("is an error to pass under 'require'", () => {
    const Tools = toolsOf({ a: { optional: 4 }, b: { optional: 21 } });
    expect(catalogOf([Tools], { strict: 'require' })).toMatchObject({
      problems: [expect.stringMatching(/^Tools\.b: can't be strict.*strict: true/)],
      warnings: [],
    });
    const { strict } = catalogOf([toolsOf({ b: { optional: 21 } })], { strict: 'require' });
    expect(() => strict(anyone, dto(4))).toThrow(/Tools\.b: can't be strict beside this "output"/);
  });

  it('is not used, or mentioned, under strict: false', () => {
    const { strict, warnings } = catalogOf([toolsOf({ a: {}, tag: { input: MapDto } })], { strict: false });
    expect([strict(), warnings]).toEqual([[], []]);
  });
});

describe('when the API refuses the grammar', () => {
  const Tools = toolsOf({ read: {}, pay: { write: true } });
  const reason = 'The compiled grammar is too large';

  it('only writes stay strict, then nothing', () => {
    const { catalog, strict, warnings } = catalogOf([Tools]);
    const refuse = () => [catalog.relax(catalog.definitions(anyone), reason), strict()];
    expect([refuse(), refuse(), refuse()]).toEqual([
      [true, ['pay']],
      [true, []],
      [false, []],
    ]);
    expect(warnings).toEqual([expect.stringContaining(reason), expect.stringContaining(reason)]);
  });

  it('many runs that report one refusal take one step', () => {
    const { catalog, strict, warnings } = catalogOf([Tools]);
    const refused = catalog.definitions(anyone);
    expect([1, 2, 3].map(() => catalog.relax(structuredClone(refused), reason))).toEqual([true, true, true]);
    expect([strict(), warnings.length]).toEqual([['pay'], 1]);
  });

  it('a late report brings nothing back', () => {
    const { catalog, strict } = catalogOf([Tools]);
    const first = catalog.definitions(anyone);
    catalog.relax(first, reason);
    catalog.relax(catalog.definitions(anyone), reason);
    expect([catalog.relax(first, reason), strict()]).toEqual([true, []]);
  });

  it("nothing is given up under 'require'", () => {
    const { catalog, strict } = catalogOf([Tools], { strict: 'require' });
    expect([catalog.relax(catalog.definitions(anyone), reason), strict()]).toEqual([false, ['read', 'pay']]);
  });
});
