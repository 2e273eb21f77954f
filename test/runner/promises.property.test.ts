import fc from 'fast-check';
import { memoryStore, RunConflictError, RunFailedError, ToolFailure, Verdict } from 'toolgate';
import { toolCall } from 'toolgate/testing';
import { ann, HOUR, intercepted, lookup, max, open, refund, travel } from '../support/shop';

const write = fc.record({
  verdict: fc.constantFrom('allow', 'allow', 'deny', 'confirm', 'escalate', 'escalate', 'throw'),
  handler: fc.constantFrom('ok', 'ok', 'ok', 'failure', 'crash', 'abort'),
});
const call = fc.oneof(
  { weight: 3, arbitrary: write },
  fc.constantFrom('read', 'mail', 'invalid', 'unknown tool'),
);
const reply = fc.record({
  calls: fc.array(call, { maxLength: 4 }),
  ending: fc.oneof(
    { weight: 4, arbitrary: fc.constant('as usual') },
    fc.constantFrom('max_tokens', 'refusal', 'end_turn', 'pause_turn', 'api error', 'abort'),
  ),
});
const move = fc.constantFrom(
  'approve',
  'approve',
  'approve last',
  'reject',
  'resume',
  'resume twice',
  'send',
  'race',
  'recover',
  'reconcile',
  'a day passes',
);

it('never sends a request that the API refuses, and runs no write without its verdict or twice', async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    fc.array(reply, { maxLength: 8, size: 'max' }),
    fc.array(move, { maxLength: 14, size: 'max' }),
    fc.uniqueArray(fc.nat(30), { maxLength: 2 }),
    async (replies, moves, failingAppends) => {
      // A write's amount is its place in `writes`.
      const writes: any[] = [undefined];
      const [approved, rejected, faults] = [new Set<number>(), new Set<number>(), [] as string[]];
      let abort = new AbortController();
      let [turn, appends] = [0, 0];

      const script = () => {
        const { calls, ending } = replies.at(turn++) ?? { calls: [], ending: 'as usual' };
        if (ending === 'api error') return { error: { status: 500 } };
        if (ending === 'abort') abort.abort();
        const blocks = calls.map((each) => {
          if (typeof each === 'object')
            return refund(writes.push({ ...each, offered: ending === 'as usual' || ending === 'abort' }) - 1);
          return {
            read: lookup(),
            mail: toolCall('read_mail', {}),
            invalid: refund(-1),
            'unknown tool': toolCall('nope', {}),
          }[each];
        });
        return {
          content: ['Well.', ...blocks],
          ...(ending !== 'as usual' && ending !== 'abort' && { stopReason: ending }),
        };
      };
      const policy = ({ input, untrustedSources }: any) => {
        const planned = writes[input.amount];
        planned.untrusted = untrustedSources.length > 0;
        if (planned.verdict === 'throw') throw new Error('policy');
        return planned.verdict === 'deny'
          ? Verdict.deny('No.')
          : Verdict[planned.verdict]({ role: 'manager' });
      };
      const store = intercepted(memoryStore(), (_, append) =>
        failingAppends.includes(appends++) ? Promise.reject(new Error('store down')) : append(),
      );
      const { runner, deploy, shop, claude } = open(script, { policy, store });
      shop.onRefund = async ({ amount }, ctx) => {
        const { verdict, handler, offered, untrusted } = writes[amount];
        const cleared =
          verdict === 'allow' && !untrusted
            ? true
            : approved.has(amount) && verdict !== 'deny' && verdict !== 'throw';
        if (!offered || !cleared || rejected.has(amount))
          faults.push(`write ${amount} ran without its verdict`);
        if ((await runner.get(ctx.runId, { actor: ann })).calls.some(({ outcome }) => outcome === 'unknown'))
          faults.push(`write ${amount} passed the bar`);
        if (handler === 'abort') abort.abort();
        if (handler === 'failure') throw new ToolFailure('No.');
        if (handler === 'crash') throw new Error('crash');
      };

      const tolerant = (work: Promise<any>) =>
        work.catch((error) => {
          if (!(
            error instanceof RunFailedError ||
            error instanceof RunConflictError ||
            error.message === 'store down'
          ))
            throw error;
        });
      const options = () => ({
        actor: ann,
        signal: AbortSignal.any([(abort = new AbortController()).signal, AbortSignal.timeout(10_000)]),
      });
      let run;
      while (!run)
        run = await tolerant(runner.run({ input: 'Go.', actor: ann, requestId: 'r', background: true }));
      const { id } = run;
      const resume = () => tolerant(deploy().resume(id, options()));
      const send = () => tolerant(runner.send(id, { input: 'And?', ...options() }));
      const decide = async (approval, decision: 'approve' | 'reject') => {
        if (!approval) return;
        const { amount } = approval.input;
        if (decision === 'approve') approved.add(amount);
        const decided = await tolerant(
          runner[decision](approval.id, { by: approval.requires.kind === 'confirm' ? ann : max }),
        );
        if (decision === 'reject' && decided) rejected.add(amount);
      };

      for (const next of ['resume', ...moves]) {
        const { pending, messages, status } = await runner.get(id, { actor: ann });
        // Two failed appends in a row leave a lease behind.
        if (status === 'running') travel(30_000);
        if (next === 'approve' || next === 'reject') await decide(pending[0], next).then(resume);
        if (next === 'approve last') await decide(pending.at(-1), 'approve');
        if (next === 'resume') await resume();
        if (next === 'resume twice') await Promise.all([resume(), runner.admin.recover()]);
        if (next === 'send') await send();
        if (next === 'race')
          await Promise.all([
            decide(pending[0], 'approve'),
            decide(pending[0], 'reject'),
            send(),
            runner.admin.recover(),
          ]);
        if (next === 'recover') await runner.admin.recover();
        if (next === 'a day passes') travel(24 * HOUR);
        if (next === 'reconcile') {
          for (const { callId } of (await runner.admin.unknownOutcomes()).items)
            await tolerant(runner.admin.reconcile(id, callId, { by: max, happened: true }));
        }
        expect((await runner.get(id, { actor: ann })).messages.slice(0, messages.length)).toEqual(messages);
      }

      claude.assertDone();
      expect(faults).toEqual([]);
      expect(shop.amounts).toEqual([...new Set(shop.amounts)].sort((a, b) => a - b));
      for (const { input, outcome, tool } of (await runner.get(id, { actor: ann })).calls) {
        seen.add(outcome);
        const hasRun = ['succeeded', 'failed', 'unknown'].includes(outcome);
        if (tool === 'refund') expect(shop.amounts.includes((input as any).amount)).toBe(hasRun);
      }
      jest.restoreAllMocks();
    },
  );
  await fc.assert(property, { seed: 20270102, numRuns: 150 });
  expect([...seen].sort()).toEqual([
    'denied',
    'expired',
    'failed',
    'invalid',
    'pending',
    'succeeded',
    'unknown',
    'withdrawn',
  ]);
});
