import { memoryStore, Verdict } from 'toolgate';
import {
  allow,
  ann,
  escalate,
  HOUR,
  intercepted,
  lookup,
  max,
  open,
  outcomes,
  refund,
  travel,
} from '../support/shop';

describe('a logger that throws', () => {
  // As one that passes its details to JSON.stringify does on an HTTP client's error.
  const fails = () => {
    throw new TypeError('Converting circular structure to JSON');
  };
  const logger = { warn: fails, error: fails };
  const crash = () => Promise.reject(new Error('down'));

  it('changes no outcome of a write', async () => {
    const { ask, shop } = open([refund(), 'Someone must check.'], { policy: allow, logger });
    shop.onRefund = crash;
    const fallback = jest.spyOn(console, 'error').mockReturnValue();
    expect(outcomes(await ask())).toEqual(['unknown']);
    expect(fallback).toHaveBeenCalledTimes(1);
  });

  it('changes no outcome of a read', async () => {
    const { ask, shop } = open([lookup(), 'Sorry.'], { logger });
    shop.onLookup = crash;
    jest.spyOn(console, 'error').mockReturnValue();
    expect(outcomes(await ask())).toEqual(['failed']);
  });
});

it('does not expire an approval that was given in time, while the owner was busy with the call before it', async () => {
  const { ask, runner, deploy } = open([[refund(1), refund(2)], 'Done.']);
  const run = await ask();
  travel(24 * HOUR - 10_000);
  await runner.approve(run.pending[0].id, { by: max });
  const policy = async ({ input }) => {
    if (input.amount === 2) return escalate();
    await runner.approve(run.pending[1].id, { by: max });
    travel(20_000);
    return Verdict.deny('Frozen');
  };
  expect(outcomes(await deploy({ policy }).resume(run.id, { actor: ann }))).toEqual(['denied', 'succeeded']);
});

it("keeps a verdict as it is when the app changes an approval's copy of it", async () => {
  const verdict = Verdict.escalate({ role: 'manager', quorum: 2 });
  const { ask } = open([refund(), refund()], { policy: () => verdict });
  Object.assign((await ask()).pending[0].requires, { quorum: 1 });
  expect((await ask()).pending[0].requires).toMatchObject({ quorum: 2 });
});

it('carries out a decision on a run that workers had given up on', async () => {
  let isDown = false;
  const store = intercepted(memoryStore(), (types, append) =>
    isDown && !types.includes('claimed') ? Promise.reject(new Error('down')) : append(),
  );
  const { ask, runner, shop } = open([[refund(1), refund(2)], 'Done.'], { store });
  const run = await ask();
  await runner.approve(run.pending[0].id, { by: max });
  isDown = true;
  for (let pass = 0; pass < 8; pass++) await runner.admin.recover().then(() => travel(30_000));
  isDown = false;
  await runner.admin.recover();
  expect((await runner.get(run.id, { actor: ann })).status).toBe('failed');
  await runner.approve(run.pending[1].id, { by: max });
  await runner.admin.recover();
  expect(shop.amounts).toEqual([1, 2]);
});
