import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { Type } from 'class-transformer';
import { IsDate, IsEnum, IsOptional, IsString, IsUUID, ValidateNested } from 'class-validator';
import { Arg, Describe, memoryStore, Tool, ToolRunner, Verdict, Write } from 'toolgate';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { Line, Size } from './parts';
import type { Address } from './parts';

class Order {
  @IsUUID() id: string = randomUUID();
  @Describe('Box size') @IsEnum(Size) size!: Size;
  @IsOptional() @IsString() note?: string;
  @IsDate() due!: Date;
  @ValidateNested({ each: true }) @Type(() => Line) lines!: Line[];
}

class ByMetadata {
  @Describe('Why') reason!: string;
  @IsOptional() size?: Size;
}

class ImportedAsType {
  @ValidateNested() checked!: Address;
  @IsOptional() unchecked?: Address;
}

let got: Order | undefined;

class Shop {
  @Tool({ description: 'Places an order.', input: Order })
  @Write()
  place(order: Order) {
    got = order;
  }

  @Tool({ description: 'Finds orders.' })
  find(@Arg('sizes', { type: [Size] }) sizes: Size[]) {
    return sizes;
  }
}

class Hinted {
  @Tool({ description: 'Needs type metadata.', input: ByMetadata })
  act(_input: ByMetadata) {}
}

class Broken {
  @Tool({ description: 'Has no class to go by.', input: ImportedAsType })
  act(_input: ImportedAsType) {}
}

const claude = scriptedClaude([
  toolCall('place', { size: 'LARGE', due: '2030-01-01', lines: [{ quantity: 2 }] }),
  'Placed.',
]);
const runnerOf = (tools: object) =>
  new ToolRunner({
    name: 'shop',
    client: claude.client,
    model: 'claude-opus-5-6',
    tools: [tools],
    store: memoryStore(),
    policy: () => Verdict.confirm(),
  });

function schemasOf(tools: object): unknown {
  try {
    return runnerOf(tools)
      .definitions()
      .map((tool: any) => tool.input_schema);
  } catch (error) {
    return (error as { problems: string[] }).problems;
  }
}

async function main() {
  const runner = runnerOf(new Shop());
  const actor = { id: 'u1' };
  const run = await runner.run({ input: 'Order one.', actor });
  await runner.approve(run.pending[0].id, { by: actor });
  await runner.resume(run.id, { actor });
  const handled = {
    instances: got instanceof Order && got.lines[0] instanceof Line && got.due instanceof Date,
    sameId: got?.id === (run.pending[0].input as { id: string }).id,
    size: got?.size,
  };
  console.log(
    JSON.stringify({
      handled,
      shop: schemasOf(new Shop()),
      hinted: schemasOf(new Hinted()),
      broken: schemasOf(new Broken()),
    }),
  );
}

void main();
