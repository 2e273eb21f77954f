import { randomUUID } from 'node:crypto';
import { Transform } from 'class-transformer';
import { IsNumber, IsOptional, IsPositive, IsString, Validate, ValidatorConstraint } from 'class-validator';
import { Describe, Tool, Verdict, Write } from 'toolgate';
import { toolCall } from 'toolgate/testing';
import { ann, escalate, max, never, open, outcomes, refund, RefundDto } from '../support/shop';

function version(input, { write = {} as any, ...options }: any = {}) {
  class Payments {
    got: any[] = [];
    @Tool({ description: 'Refunds an order.', input, ...options })
    refund(dto: object) {
      this.got.push(dto);
    }
  }
  if (write)
    Write(write)(
      Payments.prototype,
      'refund',
      Object.getOwnPropertyDescriptor(Payments.prototype, 'refund')!,
    );
  return new Payments();
}

async function approvedAcross(before, after, script: any[], changes = {}) {
  const kit = open([refund(), ...script], { tools: [before] });
  const first = await kit.ask();
  const later = kit.deploy({ tools: [after], ...changes });
  await later.approve(first.pending[0].id, { by: max });
  return { ...kit, first, run: await later.resume(first.id, { actor: ann }) };
}

describe('what was shown is what runs', () => {
  it('keeps a random default and applies a transform once, whatever policy, summary and listeners do', async () => {
    class Cents {
      @IsString() orderId!: string;
      @Transform(({ value }) => value * 100) @IsNumber() amount!: number;
      @IsOptional() @IsString() reference: string = randomUUID();
    }
    const payments = version(Cents, { write: { summary: (dto) => String((dto.amount = 1)) } });
    const { ask, deploy } = open([refund(), 'Done.'], {
      tools: [payments],
      policy: (call: any) => ((call.input.amount = 2), escalate()),
      onApproval: (approval: any) => (approval.input.amount = 3),
    });
    const run = await ask({
      onEvent: (event) => Object.assign((event.call ?? event.approval)?.input ?? {}, { amount: 4 }),
    });
    const [{ id, input, fields }] = run.pending;
    expect(input).toEqual({ orderId: 'A1', amount: 5000, reference: expect.any(String) });
    expect(fields).toHaveLength(3);
    await deploy().approve(id, { by: max });
    await deploy().resume(run.id, { actor: ann });
    expect(payments.got).toEqual([input]);
    expect(payments.got[0]).toBeInstanceOf(Cents);
  });

  it('withdraws the call when a deploy adds a default currency, and shows it when proposed again', async () => {
    class WithCurrency extends RefundDto {
      @IsOptional() @IsString() currency: string = 'USD';
    }
    const after = version(WithCurrency);
    const { run, told } = await approvedAcross(version(RefundDto), after, [refund()]);
    expect(outcomes(run)).toEqual(['withdrawn', 'pending']);
    expect(told()[0]).toContain('propose it again');
    expect(run.pending[0].input).toMatchObject({ currency: 'USD' });
    expect(after.got).toEqual([]);
  });

  it('withdraws the call when a deploy changes the version', async () => {
    const { run } = await approvedAcross(version(RefundDto), version(RefundDto, { version: 2 }), ['Well.']);
    expect(outcomes(run)).toEqual(['withdrawn']);
  });

  it("says that it takes a new conversation when the run's definition can't give a valid call", async () => {
    class WithReason extends RefundDto {
      @IsString() reason!: string;
    }
    const { run, told } = await approvedAcross(version(RefundDto), version(WithReason), [refund(), 'Well.']);
    expect(outcomes(run)).toEqual(['withdrawn', 'invalid']);
    expect([...told(-2), ...told()]).toEqual(
      Array(2).fill(expect.stringContaining('needs a new conversation')),
    );
  });

  it("runs it when only descriptions changed, with the run's own system and tools", async () => {
    class Reworded {
      @Describe('The order') @IsString() orderId!: string;
      @IsNumber() @IsPositive() amount!: number;
      @IsOptional() @IsString() note?: string;
    }
    const after = version(Reworded, { description: 'Pays money back.' });
    const { run, claude } = await approvedAcross(version(RefundDto), after, ['Done.'], {
      system: 'Be brief.',
    });
    expect(outcomes(run)).toEqual(['succeeded']);
    expect(claude.requests[1].tools).toEqual(claude.requests[0].tools);
    expect(claude.requests[1].system).toBeUndefined();
  });

  it('withdraws the call when a deploy removes the tool', async () => {
    const { run } = await approvedAcross(version(RefundDto), version(RefundDto, { name: 'other' }), [
      'Well.',
    ]);
    expect(outcomes(run)).toEqual(['withdrawn']);
  });

  it('does not offer a run the tools that a deploy added', async () => {
    const added = version(RefundDto, { name: 'added' });
    const { ask, deploy } = open(['Hello.', toolCall('added', { orderId: 'A1', amount: 1 }), 'Well.']);
    const { id } = await ask();
    expect(outcomes(await deploy({ tools: [added] }).send(id, { input: 'Go.', actor: ann }))).toEqual([
      'invalid',
    ]);
  });

  it('still treats a call as a write when a deploy has dropped the mark', async () => {
    const after = version(RefundDto, { write: null });
    const { run } = await approvedAcross(version(RefundDto), after, ['Sorry.'], { policy: undefined });
    expect([outcomes(run), after.got]).toEqual([['denied'], []]);
  });

  it.each([
    ['gains the mark', false, {}],
    ['loses the mark', {}, false],
  ])(
    'gives a call to the policy when its tool %s before the call was looked at',
    async (_, before, after) => {
      const stop = new AbortController();
      const resolver = { resolve: () => ({}), admit: () => (setImmediate(() => stop.abort()), never()) };
      const { deploy } = open([refund()]);
      const first = deploy({ tools: [version(RefundDto, { write: before })], resolver });
      const { id } = await first.run({ input: 'Refund it.', actor: ann, background: true });
      await first.admin.recover({ signal: stop.signal });
      const payments = version(RefundDto, { write: after });
      const run = await deploy({ tools: [payments] }).resume(id, { actor: ann });
      expect([run.status, payments.got]).toEqual(['awaiting_approval', []]);
    },
  );

  it.each([undefined, () => ' \n'])("takes the tool's name for missing summary %#", async (summary) => {
    const { ask, logger } = open([refund()], { tools: [version(RefundDto, { write: { summary } })] });
    expect([(await ask()).pending[0].summary, logger.error.mock.calls]).toEqual(['refund', []]);
  });

  it('checks the rules again before an approved write', async () => {
    let refundable = true;
    @ValidatorConstraint({ async: true })
    class Refundable {
      validate = () => Promise.resolve(refundable);
      defaultMessage = () => 'orderId is not refundable';
    }
    class Checked {
      @IsString() @Validate(Refundable) orderId!: string;
      @IsNumber() amount!: number;
    }
    const { ask, runner, told } = open([refund(), 'Sorry.'], { tools: [version(Checked)] });
    const run = await ask();
    refundable = false;
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['invalid']);
    expect(told()[0]).toContain('not refundable');
  });

  it('asks nobody about an invalid amount, and names the field to the model', async () => {
    const policy = jest.fn(escalate);
    const { ask, told } = open([refund(-5), 'Sorry.'], { policy });
    expect(outcomes(await ask())).toEqual(['invalid']);
    expect(told()[0]).toMatch(/amount must be greater than 0[^]*call again/);
    expect(policy).not.toHaveBeenCalled();
  });

  it("fails a write whose value can't be stored exactly, and asks nobody", async () => {
    class Odd {
      @Transform(
        ({ value }) =>
          () =>
            value,
      )
      orderId!: string;
      @IsNumber() amount!: number;
    }
    const payments = version(Odd);
    const { ask, logger } = open([refund(), 'Sorry.'], { tools: [payments], policy: () => Verdict.allow() });
    expect([outcomes(await ask()), payments.got]).toEqual([['failed'], []]);
    expect(logger.error.mock.calls[0][1].message).toContain('orderId');
  });

  it.each([
    ['[object Object]', (amount) => `Refund ${amount}`],
    ['undefined', (dto) => `Refund ${dto.note}`],
    ['NaN', (dto) => `Refund ${dto.cents / 100}`],
  ])('warns once of a summary that shows %s', async (slip, summary) => {
    const { ask, logger } = open([[refund(1), refund(2)]], {
      tools: [version(RefundDto, { write: { summary } })],
    });
    await ask();
    expect(logger.warn.mock.calls).toEqual([
      [expect.stringContaining(`Payments.refund shows approvers "${slip}"`)],
    ]);
  });

  it("does not warn of such a word when it is the input's own", async () => {
    const { ask, logger } = open([toolCall('refund', { orderId: 'undefined', amount: 1 })]);
    expect([(await ask()).pending[0].summary, logger.warn.mock.calls]).toEqual(['Refund 1 on undefined', []]);
  });

  it.each([() => JSON.parse('{'), () => Promise.reject(new Error('late')), () => 7])(
    'survives broken summary %#',
    async (summary) => {
      const { ask, logger } = open([refund()], { tools: [version(RefundDto, { write: { summary } })] });
      expect((await ask()).pending).toMatchObject([{ summary: 'refund', input: { amount: 50 } }]);
      expect(logger.error).toHaveBeenCalledTimes(1);
    },
  );
});
