// A user's app: a read, then a write that waits for a manager. check-installs.js compiles and runs it.
import assert from 'node:assert/strict';
import Anthropic from '@anthropic-ai/sdk';
import { Type } from 'class-transformer';
import { IsDate, IsInt, IsOptional, IsPositive, Matches, ValidateNested } from 'class-validator';
import { Container, Service } from 'typedi';
import {
  Arg,
  Describe,
  memoryStore,
  Tool,
  ToolCtx,
  ToolRunner,
  Verdict,
  Write,
  type ToolContext,
} from 'toolgate';
import { createInbox } from 'toolgate/inbox';
import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';

class Line {
  @Describe('The amount') @IsInt() @IsPositive() cents!: number;
}

class RefundDto {
  @Describe('Ten digits') @Matches(/^\d{10}$/) orderId!: string;
  @Describe('What to pay back') @ValidateNested({ each: true }) @Type(() => Line) lines!: Line[];
  @Describe('When to pay') @IsOptional() @IsDate() on?: Date;
}

@Service()
class Ledger {
  readonly paid: { refund: RefundDto; to: string | undefined }[] = [];
}

@Service()
export class Billing {
  constructor(private readonly ledger: Ledger) {}

  @Tool({
    description: 'Returns one order, with its total in cents. Use it before a refund. It changes nothing.',
  })
  getOrder(@Arg('orderId', { description: 'Ten digits' }) orderId: string) {
    return { orderId, cents: 4000 };
  }

  @Tool({ description: 'Pays money back for one order. Use it only when asked. It gives a reference.' })
  @Write({ summary: (dto: RefundDto) => `Refund order ${dto.orderId}` })
  refund(refund: RefundDto, @ToolCtx() context: ToolContext) {
    this.ledger.paid.push({ refund, to: context.actor?.id });
    return 'R-1';
  }
}

export async function refundAnOrder(): Promise<string> {
  const orderId = '4500012345';
  const refund = (cents: unknown) => toolCall('refund', { orderId, lines: [{ cents }], on: '2027-01-04' });
  const claude = scriptedClaude([
    [toolCall('get_order', { orderId }), refund(-1)],
    (request) => refund(lastResults<{ cents: number }>(request)[0]?.json.cents),
    (request) => `Refunded as ${lastResults(request)[0]?.text}.`,
  ]);
  const client: Anthropic = claude.client;
  assert.ok(client instanceof Anthropic, 'The scripted client is not of the app’s own copy of the SDK.');

  const runner = new ToolRunner({
    name: 'billing',
    client,
    model: 'claude-opus-5-6',
    tools: [Billing],
    store: memoryStore(),
    policy: (call) =>
      call.is(Billing, 'refund') && call.input.lines.length === 1
        ? Verdict.escalate({ role: 'manager' })
        : Verdict.deny('One line at a time.'),
  });
  // Before 0.14.2, class-validator's @IsOptional can't be told from @ValidateIf, and this description grows.
  assert.match(JSON.stringify(runner.definitions()), /"description":"When to pay"/);
  // It reads the page's files, so it fails if they were not packed.
  createInbox({ runner, authenticate: () => undefined });

  const { paid } = Container.get(Ledger);
  const actor = { id: 'u1' };
  const run = await runner.run({ input: `Refund order ${orderId}.`, actor });
  assert.equal(run.status, 'awaiting_approval');
  assert.equal(paid.length, 0);

  await runner.approve(run.pending[0]!.id, { by: { id: 'u2', roles: ['manager'] } });
  const done = await runner.resume(run.id, { actor });
  assert.equal(done.calls.map(({ outcome }) => outcome).join(), 'succeeded,invalid,succeeded');
  assert.deepEqual(
    paid.map(({ refund, to }) => [refund.lines[0] instanceof Line, refund.lines[0]?.cents, refund.on, to]),
    [[true, 4000, new Date('2027-01-04'), 'u1']],
  );
  claude.assertDone();
  return done.text;
}
