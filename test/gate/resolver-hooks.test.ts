import { ToolFailure, type Resolver } from 'toolgate';
import {
  allow,
  ann,
  escalate,
  fakeTimers,
  latch,
  lookup,
  max,
  never,
  open,
  outcomes,
  overrun,
  refund,
  Shop,
} from '../support/shop';

function hooked(script, hooks: Partial<Resolver>, options = {}) {
  const shop = new Shop();
  const resolver = { resolve: () => Promise.resolve(shop), ...hooks };
  return { ...open(script, { tools: [Shop], policy: allow, resolver, ...options }), shop };
}
const fail = (message = 'No.') => Promise.reject(new ToolFailure(message));
const crash = () => Promise.reject(new Error('secret'));

describe("a resolver's hooks", () => {
  it('admit a write before anyone is asked, and again before it runs', async () => {
    const admit = jest
      .fn()
      .mockResolvedValueOnce(undefined)
      .mockImplementation(() => fail('Suspended.'));
    const policy = jest.fn(escalate);
    const { ask, runner, shop, told } = hooked(
      [refund(), [refund(2), lookup()], 'Sorry.'],
      { admit },
      { policy },
    );
    const run = await ask();
    await runner.approve(run.pending[0].id, { by: max });
    expect(outcomes(await runner.resume(run.id, { actor: ann }))).toEqual(['denied', 'denied', 'denied']);
    expect(admit.mock.calls.map(([{ write }]) => write)).toEqual([true, true, false, true]);
    expect([policy.mock.calls.length, shop.refunds, shop.lookups]).toEqual([1, [], []]);
    expect(told()[0]).toContain('Suspended.');
  });

  it('refine the input once, before it is shown', async () => {
    const refine = ({ input }: any) =>
      input.amount > 50 ? fail() : Object.assign(input, { amount: input.amount * 2 });
    const { ask, runner, shop } = hooked([[refund(), refund(51)], 'Done.'], { refine }, { policy: escalate });
    const run = await ask();
    expect(run.pending).toMatchObject([{ input: { amount: 100 } }]);
    await runner.approve(run.pending[0].id, { by: max });
    expect([outcomes(await runner.resume(run.id, { actor: ann })), shop.amounts]).toEqual([
      ['succeeded', 'invalid'],
      [100],
    ]);
  });

  it.each([
    ['resolve crashes', { resolve: crash }, 'failed'],
    ['resolve gives something else', { resolve: () => ({}) }, 'failed'],
    ['resolve refuses', { resolve: () => fail() }, 'denied'],
    ['admit crashes', { admit: crash }, 'failed'],
    ['admit hangs', { admit: () => overrun(never()) }, 'failed'],
    ['around crashes first', { around: crash }, 'failed'],
    ['around never calls the handler', { around: () => 'cached' }, 'failed'],
  ])('start no write when %s', async (_, hooks, outcome) => {
    const { ask, shop, told } = hooked([refund(), 'Sorry.'], hooks);
    fakeTimers();
    expect([outcomes(await ask()), shop.refunds]).toEqual([[outcome], []]);
    expect(told()[0]).not.toContain('secret');
  });

  it.each([
    ['a timeout', 'failed', 'timed out'],
    ['an abort', 'withdrawn', 'stopped this turn'],
  ])('are signalled at %s, with nothing logged', async (cause, outcome, text) => {
    const abort = new AbortController();
    let signal;
    const admit = ({ context }) => {
      signal = context.signal;
      return cause === 'an abort' ? (abort.abort(), never()) : overrun(never());
    };
    const { ask, logger } = hooked([refund(), ...(cause === 'an abort' ? [] : ['Sorry.'])], { admit });
    fakeTimers();
    const run = await ask({ signal: abort.signal });
    expect([outcomes(run), signal.aborted, logger.error.mock.calls]).toEqual([[outcome], true, []]);
    expect(JSON.stringify(run.messages[2])).toContain(text);
  });

  it("name the class that can't be built", async () => {
    const { ask, logger } = hooked([lookup(), 'Sorry.'], { resolve: crash });
    await ask();
    expect(logger.error.mock.calls[0][1]).toMatchObject({
      name: 'ToolConfigError',
      message: expect.stringContaining('Shop'),
    });
  });

  it.each([
    ['retries', (_, next) => next().catch(next), crash, 'unknown'],
    ['swallows a crash', (_, next) => next().catch(() => 'fine'), crash, 'unknown'],
    ['swallows a failure', (_, next) => next().catch(() => 'fine'), () => fail(), 'failed'],
    ['turns a crash into a failure', (_, next) => next().catch(() => fail()), crash, 'failed'],
    ['fails after the handler succeeded', (_, next) => next().then(() => fail()), () => 'ok', 'unknown'],
    [
      'gives up while the handler runs',
      (_, next) => (void next(), fail()),
      () => new Promise((r) => setTimeout(r, 20)).then(crash),
      'unknown',
    ],
  ])(
    'start a write once and say only what is certain when around %s',
    async (_, around, onRefund, outcome) => {
      const { ask, shop } = hooked([refund(), 'Well.'], { around });
      shop.onRefund = onRefund;
      expect([outcomes(await ask()), shop.amounts]).toEqual([[outcome], [50]]);
    },
  );

  it('cannot start a write after it was reported as failed', async () => {
    const kept = latch<() => any>();
    const { ask, shop } = hooked([refund(), 'Well.'], { around: (_, next) => kept.release(next) });
    expect(outcomes(await ask())).toEqual(['failed']);
    await expect((await kept.reached)()).rejects.toThrow('no longer');
    expect(shop.refunds).toEqual([]);
  });

  it('shape the results of reads and writes', async () => {
    const { ask, told } = hooked([[lookup(), refund()], 'Done.'], {
      around: async (_, next) => [await next()],
    });
    await ask();
    expect(told()).toEqual(['[{"id":"A1"}]', '[{"refunded":50}]']);
  });
});
