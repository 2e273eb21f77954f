const { setTimeout } = require('node:timers/promises');

const manager = (id) => ({ id, roles: ['manager'] });
/** Each amount, with the number of approvals that the app's policy asks for it. */
const NEEDS = new Map([
  [5, 0],
  [50, 1],
  [500, 1],
  [5000, 2],
]);

/** What one customer asks for, and what people will do about each refund. */
function planRun(index, random) {
  const actor = { id: `clerk ${index % 50}` };
  const refunds = Array.from({ length: random.pick([1, 1, 2]) }, (_, line) => {
    const amount = random.pick([...NEEDS.keys()]);
    const [one, two] = amount === 50 ? [actor, actor] : [manager('ann'), manager('bob')];
    const yes = [one, two].slice(0, NEEDS.get(amount)).map((by) => ({ by, decision: 'approve' }));
    const no = { by: amount === 50 ? actor : manager('cy'), decision: 'reject' };
    const oneShort = [...yes.slice(1), ...yes.slice(1), no];
    const clicks = random.pick([yes, [...yes, ...yes], [...yes, no], [no, ...yes], [no, no], oneShort]);
    return { order: `${index}.${line}`, amount, needs: NEEDS.get(amount), clicks, decisions: [] };
  });
  return { requestId: `request ${index}`, actor, refunds, background: random.pick([true, false]) };
}

/** Asks, waits for approvals and sends each one's clicks all at once. It never resumes a run: that is left to workers. */
async function playRun(plan, cluster) {
  const { requestId, actor, refunds, background } = plan;
  const input = JSON.stringify(refunds.map(({ order, amount }) => ({ order, amount })));
  let run = await cluster.ask('run', { input, actor, requestId, background });
  plan.id = run.id;
  for (
    const deadline = performance.now() + 60_000;
    run.status !== 'completed' && performance.now() < deadline;
  ) {
    await Promise.all(
      run.pending.flatMap((approval) => {
        const refund = refunds.find(({ order }) => order === approval.input.order);
        refund.approvalId = approval.id;
        return refund.clicks.map(async ({ by, decision }) => {
          const isAccepted = await cluster.ask(decision, approval.id, { by }).then(
            () => true,
            (error) => (error.name === 'RunConflictError' ? false : Promise.reject(error)),
          );
          refund.decisions.push({ by: by.id, decision, isAccepted });
        });
      }),
    );
    await setTimeout(200);
    run = await cluster.ask('get', run.id, { actor });
  }
}

module.exports = { planRun, playRun };
