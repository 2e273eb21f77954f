import { Expose } from 'class-transformer';
import { IsEnum, IsInt, IsString, Min, ValidateBy } from 'class-validator';
import { Arg, Tool, ToolCtx, ToolSet, Write, type ToolContext } from 'toolgate';
import { z } from 'zod';
import { isToolClass } from '../../src/catalog/is-tool-class';
import { anyone, catalogOf, description } from './catalog-of';

class ClaimDto {
  @IsString() orderId!: string;
  @IsInt() @Min(1) amount!: number;
}

const wrapped: MethodDecorator = (_target, _key, descriptor: any) => ({
  ...descriptor,
  value(...args) {
    return descriptor.value.apply(this, args);
  },
});
const bound: MethodDecorator = (_target, _key, descriptor: any) => ({
  configurable: true,
  get() {
    return descriptor.value.bind(this);
  },
});

@ToolSet({ prefix: 'erp' })
class Purchasing {
  @Tool({ description })
  getOrder(@ToolCtx() _ctx: ToolContext, @Arg('orderId', { description: 'Ten digits' }) _id: string) {}

  @Tool({ description, untrusted: true, timeoutMs: 5 })
  @Write({ summary: (claim: ClaimDto) => `Claim ${claim.amount}`, idempotent: true })
  fileClaim(_claim: ClaimDto, @ToolCtx() _ctx: ToolContext) {}
}

describe('a tool class', () => {
  it('becomes strict, frozen definitions', () => {
    const { catalog, problems, warnings } = catalogOf([Purchasing]);
    const definitions: any = catalog.definitions(anyone);
    expect([problems, warnings]).toEqual([[], []]);
    expect(definitions[0]).toEqual({
      name: 'erp_get_order',
      description,
      strict: true,
      input_schema: {
        type: 'object',
        properties: { orderId: { type: 'string', description: 'Ten digits' } },
        required: ['orderId'],
        additionalProperties: false,
      },
    });
    expect([definitions, definitions[1], definitions[1].input_schema.required].every(Object.isFrozen)).toBe(
      true,
    );
  });

  it('says what each parameter gets, and keeps its options', () => {
    const { tools } = catalogOf([Purchasing]).catalog;
    expect(tools.get('erp_get_order')).toMatchObject({
      write: undefined,
      parameters: [{ kind: 'context' }, { kind: 'arg', name: 'orderId', type: String }],
    });
    const claim = tools.get('erp_file_claim')!;
    expect(claim).toMatchObject({
      untrusted: true,
      timeoutMs: 5,
      write: { idempotent: true },
      parameters: [{ kind: 'input', type: ClaimDto }, { kind: 'context' }],
    });
    expect(claim.write!.summary!({ amount: 3 })).toBe('Claim 3');
  });

  it('names tools in snake_case, and uses an explicit name as it is', () => {
    @ToolSet({ prefix: 'x_' })
    class Names {
      @Tool({ description }) getHTTPStatus() {}
      @Tool({ description }) listSKUs() {}
      @Tool({ description }) getOrderV2() {}
      @Tool({ description, name: 'Own-Name' }) other() {}
    }
    expect(catalogOf([Names]).names()).toEqual([
      'x_get_http_status',
      'x_list_skus',
      'x_get_order_v2',
      'Own-Name',
    ]);
  });

  it('can be a ready instance, which the resolver never sees', () => {
    const instance = new Purchasing();
    const check = jest.fn();
    const { catalog } = catalogOf([instance], { resolver: { resolve() {}, check } });
    expect(catalog.tools.get('erp_get_order')!.instance).toBe(instance);
    expect(check).not.toHaveBeenCalled();
  });

  it('can be listed twice', () => {
    expect(catalogOf([Purchasing, Purchasing]).problems).toEqual([]);
  });

  it('takes a Standard Schema as its input, and an expose class for its result', () => {
    class View {
      @Expose() id!: number;
    }
    class Search {
      @Tool({ description, input: z.object({ query: z.string() }), expose: View })
      find(_input: { query: string }) {}
    }
    const tool = catalogOf([Search]).catalog.tools.get('find')!;
    expect(tool.input.wire).toMatchObject({ properties: { query: { type: 'string' } } });
    expect(tool.encode({ id: 1, secret: 2 }, 100)).toBe('{"id":1}');
  });

  it('changes shape with its version, and not with its description', () => {
    class Versions {
      @Tool({ description }) a(_claim: ClaimDto) {}
      @Tool({ description: 'Other words.' }) b(_claim: ClaimDto) {}
      @Tool({ description, version: 2 }) c(_claim: ClaimDto) {}
    }
    const [a, b, c] = [...catalogOf([Versions]).catalog.tools.values()].map(({ shape }) => shape);
    expect([a === b, a === c]).toEqual([true, false]);
  });

  it('is warned once of a field that the model cannot set', () => {
    class NoteDto {
      @IsString() id!: string;
      note?: string;
    }
    class Notes {
      @Tool({ description }) a(_note: NoteDto) {}
      @Tool({ description }) b(_note: NoteDto) {}
    }
    const { catalog, warnings } = catalogOf([Notes]);
    catalog.output(NoteDto);
    expect(warnings).toEqual([expect.stringMatching(/^toolgate: NoteDto\.note has no decorator/)]);
  });

  it('is recognised, also through a parent or with only a @Write', () => {
    class Child extends Purchasing {}
    class Forgetful {
      @Write() pay() {}
    }
    const candidates = [Child, Forgetful, ClaimDto, new Child(), () => {}, undefined];
    expect(candidates.map(isToolClass)).toEqual([true, true, false, false, false, false]);
  });
});

describe('a write mark', () => {
  const writes = (tools) => {
    const { catalog, problems } = catalogOf(tools);
    expect(problems).toEqual([]);
    return [...catalog.tools.values()].map((tool) => [tool.name, tool.write !== undefined]);
  };

  it('survives any order, and decorators that replace the method', () => {
    class Orders {
      @Write() @Tool({ description }) a() {}
      @Tool({ description }) @wrapped @Write() b(_claim: ClaimDto) {}
      @wrapped @Write() @wrapped @Tool({ description }) c() {}
      @Tool({ description }) @Write() @bound d(_claim: ClaimDto) {}
    }
    expect(writes([Orders])).toEqual(['a', 'b', 'c', 'd'].map((name) => [name, true]));
  });

  it('survives an override, even one that declares the tool anew', () => {
    class Plain extends Purchasing {
      override fileClaim() {}
    }
    class Anew extends Plain {
      @Tool({ description, name: 'claim' }) override fileClaim() {}
    }
    expect(writes([Plain])).toContainEqual(['erp_file_claim', true]);
    expect(writes([Anew])).toContainEqual(['claim', true]);
  });

  it("can be added by a subclass, which keeps its parent's parameters and leaves the parent a read", () => {
    @ToolSet({ prefix: 'audited' })
    class Audited extends Purchasing {
      @Write() override getOrder(_ctx: ToolContext, _id: string) {}
    }
    expect(writes([Audited, Purchasing])).toEqual([
      ['audited_get_order', true],
      ['audited_file_claim', true],
      ['erp_get_order', false],
      ['erp_file_claim', true],
    ]);
    expect(catalogOf([Audited]).catalog.tools.get('audited_get_order')!.input.wire.required).toEqual([
      'orderId',
    ]);
  });
});

describe('examples', () => {
  it('are sent as input_examples', () => {
    class Claims {
      @Tool({ description, examples: [{ orderId: '1', amount: 2 }] }) claim(_claim: ClaimDto) {}
    }
    expect(catalogOf([Claims]).catalog.definitions(anyone)[0]).toMatchObject({
      input_examples: [{ orderId: '1', amount: 2 }],
    });
  });

  it('must pass the rules', () => {
    class Claims {
      @Tool({
        description,
        examples: [
          { orderId: '1', amount: 2 },
          { orderId: '1', amount: 0 },
        ],
      })
      claim(_claim: ClaimDto) {}
    }
    expect(catalogOf([Claims]).problems).toEqual([
      expect.stringMatching(/^Claims\.claim: examples\[1\].*amount/),
    ]);
  });

  it('must fit the schema as written, though a call would be mended', () => {
    class PaintDto {
      @IsEnum({ Red: 'red' }) colour!: string;
    }
    class Paint {
      @Tool({ description, examples: [{ colour: 'RED' }] }) paint(_paint: PaintDto) {}
    }
    expect(catalogOf([Paint]).problems).toEqual([expect.stringMatching(/examples\[0\].*colour/)]);
  });

  it('are held to the schema beside an asynchronous rule, which they need not pass', () => {
    class LookupDto {
      @ValidateBy({ name: 'exists', validator: { validate: async () => false } }) @IsString() id!: string;
    }
    class Lookup {
      @Tool({ description, examples: [{ id: 'a' }, { id: 1 }] }) find(_lookup: LookupDto) {}
    }
    expect(catalogOf([Lookup]).problems).toEqual([expect.stringMatching(/examples\[1\].*id/)]);
  });
});
