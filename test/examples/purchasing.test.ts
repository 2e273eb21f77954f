import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';

const root = join(__dirname, '../..');
const dist = join(root, 'examples/purchasing/dist');
const CLAIM = {
  order_id: '4500012345',
  sku: 'BRG-6204',
  quantity: 40,
  amount_cents: 15400,
  filed_by: 'buyer',
};
let data: string;

beforeAll(() => {
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', 'examples/purchasing'], {
    cwd: root,
    stdio: 'inherit',
  });
}, 180_000);
beforeEach(() => {
  data = mkdtempSync(join(tmpdir(), 'toolgate purchasing #'));
});
afterEach(() => rmSync(data, { recursive: true }));

function start(args: string[], env = {}) {
  const child = spawn(process.execPath, [join(dist, 'main.js'), '--data', data, ...args], { env });
  let output = '';
  const asked = new Promise<void>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => (output += chunk).includes('Approve? [y/N]') && resolve());
    }
  });
  return { child, asked, ended: once(child, 'close').then(([code]) => ({ code, output })) };
}

function example(args: string[], typed = '', env = {}) {
  const { child, ended } = start(args, env);
  child.stdin.end(typed);
  return ended;
}

function claims() {
  const db = new Database(join(data, 'erp.db'));
  const rows = db.prepare(`select ${Object.keys(CLAIM).join()} from claims`).all();
  db.close();
  return rows;
}

it('finds the short delivery, and files the claim on a yes', async () => {
  const { code, output } = await example([], 'y\n');
  expect(output).toContain('Claude is scripted');
  expect(output).toContain('160 of 200');
  expect(output).toContain('Claim 1 is filed: 40 x BRG-6204, worth €154.00');
  expect([code, claims()]).toEqual([0, [CLAIM]]);
});

it.each([
  ['a no', [], 'n\n'],
  ['the end of input', [], ''],
  ['--reject', ['--reject'], 'y\n'],
])('files nothing on %s', async (_title, args, typed) => {
  const { code, output } = await example(args, typed);
  expect(output).toMatch(/no claim to report.*rejected/);
  expect([code, claims()]).toEqual([0, []]);
});

it('files under --approve, and only once until --reset', async () => {
  await example(['--approve']);
  expect((await example(['--approve'])).output).toContain('already claimed');
  expect(claims()).toEqual([CLAIM]);
  await example(['--reset', '--reject']);
  expect(claims()).toEqual([]);
});

it.each([
  ['at the prompt', [], 'y\n'],
  ['by --approve', ['--approve'], ''],
])('keeps a waiting approval when it is killed, to be approved %s', async (_title, args, typed) => {
  const first = start([]);
  await Promise.race([first.asked, first.ended]);
  first.child.kill('SIGKILL');
  await first.ended;
  expect(claims()).toEqual([]);

  const { output } = await example(args, typed);
  expect(output).toContain('still waiting');
  expect(output).not.toContain('erp_get_order');
  expect(claims()).toEqual([CLAIM]);
});

it('reads through a connection that cannot write', async () => {
  expect((await example(['Has order 4500012347 arrived?'])).output).toContain('Not yet.');
  const attempt = `new (require('./erp').ErpReader)(process.argv[1]).db.exec('delete from order_lines')`;
  expect(() =>
    execFileSync(process.execPath, ['-e', attempt, join(data, 'erp.db')], { cwd: dist, stdio: 'pipe' }),
  ).toThrow(/readonly database/);
});

it("sends any question to the API under --live, with the user's key", async () => {
  const claude = scriptedClaude([
    toolCall('erp_file_claim', {
      orderId: '4500012345',
      sku: 'BRG-6204',
      quantity: 41,
      reason: 'One more than is missing.',
    }),
    (request) => lastResults(request)[0].text,
  ]);
  const server = await claude.listen();
  const env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: server.url };
  const { output } = await example(['--live', '--approve', 'Claim a little extra'], '', env).finally(() =>
    server.close(),
  );
  claude.assertDone();
  expect(JSON.stringify(claude.requests[0].messages)).toContain('Claim a little extra');
  expect(output).toContain('has no 41 unclaimed missing units');
  expect(claims()).toEqual([]);
});

it.each([
  [['--live'], 'ANTHROPIC_API_KEY'],
  [['--approve', '--reject'], 'Choose one'],
])('explains what is wrong with %j', async (args, hint) => {
  expect(await example(args)).toEqual({ code: 1, output: expect.stringContaining(hint) });
});

it('passes toolgate check', () => {
  const args = [join(root, 'dist/src/cli/main.js'), 'check', join(dist, 'purchasing.js')];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8', env: {} })).toContain('Nothing flagged.');
});
