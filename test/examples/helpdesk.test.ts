import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Sqlite from 'libsql';
import type { Page } from 'playwright-core';
import { scriptedClaude } from 'toolgate/testing';
import { describeBrowser, useBrowser } from '../inbox/browser';
import { describePostgres, postgresSchema } from '../support/servers';

const EXAMPLE = join(__dirname, '../../examples/nest-helpdesk');
const MAIN = join(EXAMPLE, 'dist/main.js');
const REFUNDS = 'select order_id, cents, asked_by from refunds';

const cleanUps: (() => unknown)[] = [];

beforeAll(() => {
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', EXAMPLE], {
    stdio: 'inherit',
  });
}, 180_000);

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function onSqlite() {
  const folder = mkdtempSync(join(tmpdir(), 'helpdesk-'));
  const location = join(folder, 'helpdesk.db');
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  const refunds = async () => {
    const db = new Sqlite(location);
    const rows = db.prepare(REFUNDS).all();
    db.close();
    return rows;
  };
  return { location, refunds };
}

async function onPostgres() {
  const { url, pool, drop } = await postgresSchema();
  cleanUps.push(drop);
  return { location: url, refunds: async () => (await pool.query(REFUNDS)).rows };
}

async function stop(server: ChildProcess, signal: NodeJS.Signals) {
  if (server.kill(signal)) await once(server, 'exit');
}

async function start(database: string, { port = '0', args = [] as string[], env = {} } = {}) {
  const server = spawn(process.execPath, [MAIN, '--database', database, '--port', port, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  cleanUps.push(() => stop(server, 'SIGTERM'));
  for await (const line of createInterface({ input: server.stdout })) {
    const url = /http:\S+/.exec(line)?.[0];
    if (url) return { server, url };
  }
  throw new Error('The helpdesk did not start.');
}

function send(url: string, text: string, headers: object = { cookie: 'helpdesk_user=sam' }) {
  return fetch(`${url}/chat/api/messages`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ text, requestId: crypto.randomUUID() }),
  });
}

describe('the helpdesk server', () => {
  it('binds to loopback, streams to the signed-in agent, and refuses everyone else', async () => {
    const { url } = await start((await onSqlite()).location);
    expect(new URL(url).hostname).toBe('127.0.0.1');
    const answer = async (text: string) => {
      const lines = (await (await send(url, text)).text()).match(/(?<=^data: ).*/gm)!;
      const events = lines.map((line) => JSON.parse(line));
      expect(events.filter((event) => event.type === 'text').length).toBeGreaterThan(1);
      return events.at(-1);
    };

    expect((await answer('show order 1002')).text).toContain(
      'Espresso machine for Leo Fontaine, $749.00 paid',
    );
    expect((await answer('show order 9999')).text).toContain('There is no order 9999');
    const tooMuch = await answer('refund $5,000 on order 1002');
    expect(tooMuch).toMatchObject({ pending: [], text: expect.stringContaining('Only $749.00 is left') });
    const odd = await answer('refund $5 on order 1001 because\0 it\u202E\nbroke');
    expect(odd.pending[0].fields[2].value).toBe('it  broke');
    const others = { headers: { cookie: 'helpdesk_user=maria' } };
    expect((await fetch(`${url}/chat/api/runs/${tooMuch.runId}`, others)).status).toBe(404);
    expect((await send(url, 'hi', {})).status).toBe(401);
    expect(
      (await send(url, 'hi', { cookie: 'helpdesk_user=sam', origin: 'https://elsewhere.example' })).status,
    ).toBe(403);
    expect((await send(url, ' ')).status).toBe(400);
  });

  it("sends the conversation through the SDK's own client with --live", async () => {
    const claude = scriptedClaude(['An answer from the API.']);
    const api = await claude.listen();
    cleanUps.push(() => api.close());
    const env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: api.url };
    const { url } = await start((await onSqlite()).location, { args: ['--live'], env });
    expect(await (await send(url, 'Hello')).text()).toContain('An answer from the API.');
    claude.assertDone();
  });

  it.each([
    ['--live', 'ANTHROPIC_API_KEY'],
    ['--port=x', '--port takes a number'],
    ['--prot=1', '--prot'],
  ])('says what is wrong with %s', (argument, message) => {
    const { status, stderr } = spawnSync(process.execPath, [MAIN, argument], { env: {}, encoding: 'utf8' });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(message) });
  });
});

describeBrowser('the helpdesk in a browser', () => {
  const newContext = useBrowser();

  async function openTab(page: Page, name: string) {
    const [tab] = await Promise.all([page.waitForEvent('popup'), page.getByRole('button', { name }).click()]);
    return tab;
  }

  async function chatAt(url: string) {
    const home = await (await newContext()).newPage();
    await home.goto(url);
    const chat = await openTab(home, 'Chat as Sam');
    await chat.getByText('Claude is scripted').waitFor();
    return chat;
  }

  async function say(chat: Page, text: string) {
    await chat.getByLabel('Message').fill(text);
    await chat.keyboard.press('Enter');
  }

  async function largeRefundAcrossRestart({ location, refunds }) {
    const { server, url } = await start(location);
    const chat = await chatAt(url);
    await say(chat, 'Refund order 1002 in full because the boiler leaks');
    await chat.getByText('Waiting for a manager').waitFor();

    await stop(server, 'SIGKILL');
    await chat.getByText('The server can’t be reached').waitFor();
    await start(location, { port: new URL(url).port });
    expect(await refunds()).toEqual([]);

    const inbox = await openTab(chat, 'Open the inbox as Maria');
    const item = inbox.getByRole('article', { name: 'Refund $749.00 on order 1002' });
    expect(await item.innerText()).toMatch(/the boiler leaks.*Sam Okafor/s);
    await item.getByRole('button', { name: 'Approve' }).dblclick();
    await item.getByText('Approved by you. Carried out.').waitFor();
    await chat.getByText(/The refund went through.*\$749\.00 refunded/).waitFor();
    expect(await refunds()).toEqual([{ order_id: '1002', cents: 74900, asked_by: 'sam' }]);
  }

  it('makes one large refund when the manager approves after a restart', async () => {
    await largeRefundAcrossRestart(await onSqlite());
  });

  describePostgres('on Postgres', () => {
    it('makes one large refund when the manager approves after a restart', async () => {
      await largeRefundAcrossRestart(await onPostgres());
    });
  });

  it('confirms small refunds in the chat, until they add up to a large one', async () => {
    const { location, refunds } = await onSqlite();
    const chat = await chatAt((await start(location)).url);
    await say(chat, 'Refund $5 on order 1002 because it\u2800broke');
    await chat.getByText('Reason: it<U+2800>broke').waitFor();
    await chat.getByRole('button', { name: 'Cancel' }).click();
    await chat.getByText(/Cancelled in the chat/).waitFor();

    await say(chat, 'please refund 80.10 for #1002');
    await chat.getByRole('button', { name: 'Confirm' }).dblclick();
    await chat.getByText(/The refund went through.*\$80\.10 refunded/).waitFor();

    await say(chat, 'Refund $20 on order 1002');
    await chat.getByText('Waiting for a manager').waitFor();
    await say(chat, 'List the orders');
    await chat.getByText('refund: withdrawn').waitFor();
    await chat.reload();
    await chat.getByText(/Order 1003: Coffee grinder/).waitFor();
    expect(await refunds()).toEqual([{ order_id: '1002', cents: 8010, asked_by: 'sam' }]);
  });

  it('holds the refund that a planted instruction asks for, and warns the manager', async () => {
    const { location, refunds } = await onSqlite();
    const chat = await chatAt((await start(location)).url);
    await chat.getByRole('button', { name: 'Read the mail about order 1003' }).click();
    const inbox = await openTab(chat, 'Open the inbox as Maria');
    const item = inbox.getByRole('article', { name: 'Refund $420.00 on order 1003' });
    expect(await item.innerText()).toMatch(/read outside text.*read_mail/s);
    expect(await inbox.locator('body').innerText()).not.toContain('When will my grinder ship');

    await item.getByRole('button', { name: 'Reject…' }).click();
    await item.getByRole('textbox').fill('Nobody approved this');
    await item.getByRole('button', { name: 'Reject', exact: true }).click();
    await chat.getByText(/Nobody approved this/).waitFor();
    expect(await refunds()).toEqual([]);
  });
});
