import { createInterface } from 'node:readline/promises';
import { PassThrough } from 'node:stream';
import { terminalPolicy, Verdict } from 'toolgate';
import { toolCall } from 'toolgate/testing';
import { ann, HOUR, open, outcomes, refund, travel, until } from '../support/shop';

function terminal({ isTTY = false } = {}) {
  const [input, output] = [Object.assign(new PassThrough(), isTTY ? { isTTY } : {}), new PassThrough()];
  let screen = '';
  output.on('data', (text) => (screen += text));
  const prompts = () => screen.split('Approve?').length - 1;
  return { input, output, policy: terminalPolicy({ input, output }), screen: () => screen, prompts };
}

describe('terminalPolicy', () => {
  it('asks once for each write, takes only a yes, and rejects at the end of input', async () => {
    const { input, policy, prompts, screen } = terminal();
    input.end('y\r\n YES \nyeah\n\n');
    const { ask, runner, shop } = open([[1, 2, 3, 4, 5].map((amount) => refund(amount)), 'Done.'], {
      policy,
    });
    const run = await ask();
    expect([run.status, shop.amounts, prompts()]).toEqual(['completed', [1, 2], 5]);
    expect(screen()).toMatch(/Refund 1 on A1 \(refund\)\n.*"A1"\n.*: 1\n/);
    expect(
      (await runner.journal(run.id, { actor: ann })).filter(({ type }) => type === 'voted'),
    ).toHaveLength(5);
  });

  it('waits with no deadline, also inside another policy', async () => {
    const { input, policy, prompts } = terminal();
    const { ask } = open([refund(), 'Done.'], {
      policy: (call) => (call.tool === 'refund' ? policy() : Verdict.allow()),
    });
    const running = ask();
    await until(prompts);
    travel(1000 * HOUR);
    input.write('y\n');
    expect([outcomes(await running), prompts()]).toEqual([['succeeded'], 1]);
  });

  it("shows the model's text as text, and warns of untrusted text", async () => {
    const { input, policy, screen } = terminal();
    input.end();
    await open(
      [toolCall('read_mail', {}), toolCall('refund', { orderId: '\u001b[2J\r\u202eA1', amount: 1 }), 'No.'],
      { policy },
    ).ask();
    expect(['\u001b', '\r', '\u202e'].filter((hidden) => screen().includes(hidden))).toEqual([]);
    expect(screen()).toMatch(/U\+202E[^]*read_mail/);
  });

  it('ignores what was typed at a terminal before the question', async () => {
    const { input, policy, prompts } = terminal({ isTTY: true });
    input.write('y\n');
    const running = open([refund(), 'No.'], { policy }).ask();
    await until(prompts);
    input.write('n\n');
    expect(outcomes(await running)).toEqual(['denied']);
  });

  it.each([true, false])(
    'gives one answer to one question when two runners share it (TTY: %s)',
    async (isTTY) => {
      const { input, output, policy, prompts } = terminal({ isTTY });
      const kits = [policy, terminalPolicy({ input, output })].map((each) =>
        open([refund(), 'Well.'], { policy: each }),
      );
      const runs = Promise.all(kits.map(({ ask }) => ask()));
      await until(prompts);
      input.write('y\n');
      await until(() => prompts() === 2);
      input.write('n\n');
      expect(new Set((await runs).flatMap(outcomes))).toEqual(new Set(['denied', 'succeeded']));
    },
  );

  it("shares the input with the app's own readline, and takes no chat line for an answer", async () => {
    const { input, policy, prompts } = terminal();
    const chat = createInterface({ input });
    const { ask } = open([refund(1), 'Done.', refund(2), 'No.'], { policy });
    const turn = async (line: string, answer: string) => {
      const [asked, before] = [chat.question(''), prompts()];
      input.write(`${line}\n`);
      const running = ask({ input: await asked });
      await until(() => prompts() > before);
      input.write(`${answer}\n`);
      return outcomes(await running);
    };
    expect([await turn('Refund it.', 'y'), await turn('yes', 'n')]).toEqual([['succeeded'], ['denied']]);
    chat.close();
  });

  it('takes a last answer that has no line end', async () => {
    const { input, policy } = terminal();
    input.end('n\ny');
    const later = () => until(() => input.readableEnded).then(() => refund(2));
    expect(outcomes(await open([refund(1), later, 'Done.'], { policy }).ask())).toEqual([
      'denied',
      'succeeded',
    ]);
  });

  it('stops reading once it has its answer, so that the process can end', async () => {
    const { input, policy } = terminal();
    input.write('y\n');
    await open([refund(), 'Done.'], { policy }).ask();
    expect(input.isPaused()).toBe(true);
  });

  it('does not overturn a rejection that came from elsewhere while it asked', async () => {
    const { input, policy, prompts } = terminal();
    const { ask, runner } = open([refund(), 'Sorry.'], { policy });
    const running = ask();
    await until(prompts);
    const [{ id }] = (await runner.approvals({ by: ann })).items;
    await runner.reject(id, { by: ann });
    input.write('y\n');
    expect(outcomes(await running)).toEqual(['denied']);
    expect(await runner.approval(id, { by: ann })).toMatchObject({
      status: 'rejected',
      votes: [{ decision: 'reject' }],
    });
  });

  it.each([
    ['removed the tool', { tools: [] }, 'withdrawn'],
    ['moved decisions elsewhere', { policy: () => Verdict.confirm() }, 'pending'],
    ['broken the policy', { policy: () => JSON.parse('{') }, 'pending'],
  ])('does not ask again after a deploy has %s', async (_, changes, outcome) => {
    const { policy, prompts } = terminal();
    const { ask, deploy } = open([refund(), ...(outcome === 'pending' ? [] : ['Sorry.'])], { policy });
    const abort = new AbortController();
    const running = ask({ signal: abort.signal });
    await until(prompts);
    abort.abort();
    const run = await deploy(changes).resume((await running).id, { actor: ann });
    expect([outcomes(run), prompts()]).toEqual([[outcome], 1]);
  });

  it('leaves the approval open at an abort, and asks again after a restart', async () => {
    const [first, second] = [terminal(), terminal()];
    const { ask, deploy } = open([refund(), 'Done.'], { policy: first.policy });
    const abort = new AbortController();
    const running = ask({ signal: abort.signal });
    await until(first.prompts);
    abort.abort();
    const run = await running;
    expect(run.status).toBe('awaiting_approval');
    second.input.end('y');
    expect(outcomes(await deploy({ policy: second.policy }).resume(run.id, { actor: ann }))).toEqual([
      'succeeded',
    ]);
  });
});
