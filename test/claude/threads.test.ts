import { memoryStore, Verdict } from 'toolgate';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { actor, clientOn, PATHS, shopRunner } from './fixtures';

const lookup = () => toolCall('get_order', { id: 'A' });
const shapes = ({ requests }: any) =>
  requests.map((request: any) => `${request.thread?.type ?? 'none'} ${request.messages.length}`);
const rejection = (error_code: string) => ({ error: { status: 400, details: { error_code } } });

describe.each(PATHS)('threads through %s', (_name, options) => {
  const threaded = (steps: any[], more: object = {}) => {
    const claude = scriptedClaude(steps);
    return {
      claude,
      ...shopRunner(clientOn(claude.fetch, options), { threads: true, system: 'Be brief.', ...more }),
    };
  };

  it('send tools, system and each message once', async () => {
    const { claude, run, send } = threaded([lookup(), lookup(), 'Done.', 'Bye.']);
    const last = await send((await run()).id, 'Thanks');
    expect(shapes(claude)).toEqual(['create 1', 'continue 1', 'continue 1', 'continue 1']);
    expect(claude.requests.filter((request) => request.tools ?? request.system)).toHaveLength(1);
    expect(last.messages).toHaveLength(8);
    claude.assertDone();
  });

  it.each([
    [false, ['create 1', 'continue 1']],
    [true, ['create 1', 'continue 1', 'create 3']],
  ])('carry on in another runner after an approval (expired: %s)', async (expired, expected) => {
    const shared = {
      threads: true,
      system: 'Be brief.',
      store: memoryStore(),
      policy: () => Verdict.confirm(),
    };
    const { claude, run } = threaded([toolCall('refund', { id: 'A' }), 'Done.'], shared);
    const paused = await run();
    if (expired) claude.expireThreads();
    const other = shopRunner(clientOn(claude.fetch, options), shared);
    await other.runner.approve(paused.pending[0]!.id, { by: actor });
    expect((await other.runner.resume(paused.id, { actor })).text).toBe('Done.');
    expect(other.shop.refunds).toEqual(['A']);
    expect(shapes(claude)).toEqual(expected);
  });

  it.each<[string, object]>([
    ['was continued elsewhere', rejection('thread_already_continued')],
    ['is being continued', rejection('thread_continue_in_flight')],
    ['began with other settings', rejection('thread_fingerprint_mismatch')],
    ['may hold a reply that was cut', { content: 'Do', fault: 'cut' }],
  ])('replay the history when the thread %s', async (_why, step) => {
    const { claude, run } = threaded([lookup(), step, lookup(), 'Done.']);
    expect((await run()).text).toBe('Done.');
    expect(shapes(claude)).toEqual(['create 1', 'continue 1', 'create 3', 'continue 1']);
    claude.assertDone();
  });

  it('start afresh after a reply that was not kept whole', async () => {
    const { claude, run, send } = threaded([
      lookup(),
      { content: ['I will', lookup()], stopReason: 'max_tokens' },
      'Done.',
    ]);
    await send((await run()).id, 'Go on');
    expect(shapes(claude)).toEqual(['create 1', 'continue 1', 'create 5']);
    claude.assertDone();
  });

  it("are given up for a request that the API can't thread", async () => {
    const { claude, run } = threaded([rejection('thread_unsupported_request'), lookup(), 'Done.']);
    await run();
    expect(shapes(claude)).toEqual(['create 1', 'none 1', 'none 3']);
  });

  it('do not replay without end', async () => {
    const { claude, run } = threaded([
      lookup(),
      rejection('thread_not_found'),
      rejection('thread_not_found'),
    ]);
    await expect(run()).rejects.toMatchObject({ cause: { errorCode: 'thread_not_found' } });
    claude.assertDone();
  });
});
