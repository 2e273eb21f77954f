import { ToolFailure } from 'toolgate';
import { toolCall } from 'toolgate/testing';
import { ann, fakeTimers, latch, lookup, never, open, outcomes, overrun, refund } from '../support/shop';

describe('reads', () => {
  it('run side by side up to the limit, and are answered in order', async () => {
    const ids = ['a', 'b', 'c', 'd', 'e'];
    const { ask, shop, told } = open([ids.map((id) => lookup(id)), 'Done.'], {
      limits: { readConcurrency: 3 },
    });
    const [three, counts] = [latch(), [] as number[]];
    let running = 0;
    shop.onLookup = async (id) => {
      counts.push(++running);
      if (running === 3) setTimeout(three.release, 10);
      await three.reached;
      running--;
      return id;
    };
    await ask();
    expect([Math.max(...counts), told()]).toEqual([3, ids]);
  });

  it('start while the reply still streams, where writes do not, and stop at an abort', async () => {
    const { ask, shop } = open([{ content: [refund(), lookup()], fault: 'stall' }]);
    const abort = new AbortController();
    let signal;
    shop.onLookup = (_, ctx) => ((signal = ctx.signal), abort.abort(), never());
    expect(await ask({ signal: abort.signal })).toMatchObject({
      status: 'stopped',
      stopReason: 'aborted',
      calls: [],
    });
    expect([signal.aborted, shop.refunds]).toEqual([true, []]);
  });

  it('lose their result with a reply that is discarded', async () => {
    const same = toolCall('lookup', { id: 'A1' }, 'toolu_same');
    const { ask, shop, told } = open([{ content: same, fault: 'cut' }, same, 'Done.']);
    shop.onLookup = () => `read ${shop.lookups.length}`;
    expect([outcomes(await ask()), told()]).toEqual([['succeeded'], ['read 2']]);
  });

  it('each get their own outcome', async () => {
    const calls = [
      ...['ok', 'failure', 'crash', 'hang', 'huge'].map((id) => lookup(id)),
      toolCall('lookup', { id: 7 }),
      toolCall('nope', {}),
    ];
    const { ask, shop, told, logger } = open([calls, 'Done.']);
    fakeTimers();
    let signal;
    shop.onLookup = (id, ctx) => {
      if (id === 'failure') throw new ToolFailure('No such order.');
      if (id === 'crash') throw new Error('postgres://admin:hunter2@db');
      if (id === 'hang') return ((signal = ctx.signal), overrun(never()));
      return id === 'huge' ? 'x'.repeat(5_000_000) : 'fine';
    };
    expect(outcomes(await ask())).toEqual([
      'succeeded',
      'failed',
      'failed',
      'failed',
      'succeeded',
      'invalid',
      'invalid',
    ]);
    const [ok, failure, crash, hang, huge, wrong] = told();
    expect([ok, failure, signal.aborted]).toEqual(['fine', 'No such order.', true]);
    expect(crash).toMatch(
      /^The call failed with an internal error \(reference \w+\)\. Nothing was changed\.$/,
    );
    expect(hang).toContain('timed out');
    expect(huge.length).toBeLessThan(100_500);
    expect(huge).toMatch(/cut/i);
    expect(wrong).toMatch(/- id /);
    expect(logger.error).toHaveBeenCalledTimes(1);
  });

  it.each([
    ['', 'failed'],
    ['\ud800', '\ufffd'],
    ['x'.repeat(200_000), 'was cut'],
  ])('send a valid error for odd failure message %#', async (message, text) => {
    const { ask, shop, told } = open([lookup(), 'Done.']);
    shop.onLookup = () => Promise.reject(new ToolFailure(message));
    await ask();
    expect(told()[0]).toContain(text);
  });

  it('are called off by an abort, leaving a history that resume can carry on', async () => {
    const { ask, runner, shop } = open([[lookup('a'), lookup('b')], 'Stopped.'], {
      limits: { readConcurrency: 1 },
    });
    const abort = new AbortController();
    shop.onLookup = never;
    const run = await ask({
      signal: abort.signal,
      onEvent: (event) => event.type === 'call' && setTimeout(() => abort.abort(), 5),
    });
    expect([run.stopReason, outcomes(run), shop.lookups]).toEqual([
      'aborted',
      ['withdrawn', 'withdrawn'],
      ['a'],
    ]);
    expect((await runner.resume(run.id, { actor: ann })).text).toBe('Stopped.');
  });

  it("cannot change the run's actor", async () => {
    const { ask, shop } = open([lookup(), refund()]);
    shop.onLookup = (_, ctx: any) => ctx.actor.roles.push('manager');
    const run = await ask({ actor: { id: 'ann', roles: [] } });
    expect([outcomes(run)[0], run.pending[0].requester.roles]).toEqual(['failed', []]);
  });
});
