import { RunAccessError, ToolConfigError } from 'toolgate';
import { ann, max, open, outcomes, refund } from '../support/shop';

async function inDoubt(script: any[] = []) {
  const kit = open([refund(), 'Someone must check.', ...script]);
  kit.shop.onRefund = () => Promise.reject(new Error('reset'));
  const { id, pending, calls } = await kit.ask();
  await kit.runner.approve(pending[0].id, { by: max });
  await kit.runner.resume(id, { actor: ann });
  return { ...kit, admin: kit.runner.admin, id, callId: calls[0].id };
}

describe('an operator', () => {
  it("sees only their tenant's unknown outcomes with tenantOf", async () => {
    const { admin } = await inDoubt();
    expect((await admin.unknownOutcomes({ tenantOf: max, limit: 1 })).items).toHaveLength(1);
    expect((await admin.unknownOutcomes({ tenantOf: { ...max, tenant: 'other' } })).items).toEqual([]);
  });

  it('settles nothing with a doubtful answer or a wrong call', async () => {
    const { admin, runner, id, callId } = await inDoubt();
    await expect(admin.reconcile(id, callId, { by: max, happened: 'false' as any })).rejects.toThrow(
      /true or false/,
    );
    await expect(admin.reconcile(id, 'toolu_x', { by: max, happened: true })).rejects.toThrow(RunAccessError);
    expect(outcomes(await runner.get(id, { actor: ann }))).toEqual(['unknown']);
  });

  it.each([
    [' Paid on Monday. ', / did take effect\. An operator reports: Paid on Monday\.$/],
    [undefined, / did take effect\.$/],
  ])('has the note %j passed to the model, and the outcome to the approver', async (result, notice) => {
    const { admin, runner, id, callId } = await inDoubt(['Good.']);
    await admin.reconcile(id, callId, { by: max, happened: true, result });
    expect((await runner.approvals({ by: max, view: 'past' })).items).toMatchObject([
      { outcome: 'succeeded' },
    ]);
    const { messages } = await runner.send(id, { input: 'And?', actor: ann });
    expect(messages.at(-3)!.content).toMatch(notice);
  });

  it.each([undefined, -1, NaN, '1000'])('prunes nothing with the age %p', async (olderThanMs: any) => {
    await expect(open([]).runner.admin.prune({ olderThanMs })).rejects.toThrow(ToolConfigError);
  });

  it('hears of due runs, and can carry on just one', async () => {
    const { ask, runner } = open(['Hello.']);
    const heard: string[] = [];
    const stopListening = runner.admin.onDue((id) => heard.push(id));
    const first = await ask({ background: true });
    stopListening();
    const second = await ask({ background: true });
    expect(await runner.admin.recover({ runId: 'run_erased' })).toBe(0);
    expect(await runner.admin.recover({ runId: second.id })).toBe(1);
    expect([heard, (await runner.admin.due({ limit: 5 })).items]).toEqual([[first.id], [first.id]]);
  });
});
