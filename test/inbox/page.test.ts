import express from 'express';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { Verdict } from 'toolgate';
import { describeBrowser, useBrowser } from './browser';
import { office, PEOPLE, serve } from './office';

describeBrowser('the inbox page', () => {
  const newContext = useBrowser();

  async function visit(
    { inbox }: ReturnType<typeof office>,
    user = 'maria',
    options: BrowserContextOptions = {},
  ) {
    const url = await serve(express().use('/inbox', inbox));
    const context = await newContext(options);
    await context.addCookies([{ name: 'user', value: user, url }]);
    const page = await context.newPage();
    await page.goto(`${url}/inbox`);
    return page;
  }

  const card = (page: Page, text: string) => page.getByRole('article', { name: text });
  const press = (within, name: string) => within.getByRole('button', { name, exact: true }).click();
  const sees = (within, text: string | RegExp) =>
    within.getByText(text).filter({ visible: true }).first().waitFor();
  // Coming back to the tab refreshes at once, which spares the tests the wait for the next poll.
  const refresh = (page: Page) => page.evaluate(`document.dispatchEvent(new Event('visibilitychange'))`);

  it('shows a new request by itself, takes a double click as one, and follows it to its end', async () => {
    const app = office();
    const page = await visit(app);
    await sees(page, 'Nothing is waiting for you');
    const { runId } = await app.propose({}, { afterMail: true });
    const item = card(page, 'Pay 480 to Northwind');
    await sees(item, /read outside text.*/);
    expect(await item.innerText()).toMatch(
      /23 h 59 min left.*read_mail.*Payee.*Northwind.*Amount\s+480.*sam/s,
    );

    await item.getByRole('button', { name: 'Approve' }).dblclick();
    await sees(item, 'Not carried out yet.');
    await app.runner.resume(runId, { actor: PEOPLE.sam });
    await refresh(page);
    await sees(item, 'Approved by you. Carried out.');
    expect(app.bank.paid).toHaveLength(1);

    await press(page, 'Clear finished');
    await sees(page, 'Nothing is waiting for you');
    await page.getByRole('link', { name: 'Past' }).click();
    await sees(item, 'Approved by you. Carried out.');
  });

  it('rejects by keyboard alone, and not without a reason', async () => {
    const app = office();
    const { id } = await app.propose();
    const page = await visit(app);
    await sees(page, 'Pay 480');
    const keys = async (...names: string[]) => {
      for (const name of names) await page.keyboard.press(name);
    };
    await keys('Tab', 'Tab', 'Tab', 'Tab', 'Enter', 'Tab', 'Enter');
    await sees(page, 'Please give the reason.');
    await keys('Shift+Tab');
    await page.keyboard.type('Already');
    await keys('Escape', 'Enter');
    await page.keyboard.type(' paid');
    await keys('Tab', 'Enter');
    await sees(page, 'Rejected by you.');
    expect(await page.locator(':focus').innerText()).toBe('Rejected by you. Not carried out.');
    expect((await app.runner.approval(id, { by: PEOPLE.maria })).votes).toMatchObject([
      { reason: 'Already paid' },
    ]);
  });

  it('keeps a button under the pointer while the list changes around it', async () => {
    const app = office();
    const first = await app.propose({ payee: 'First' });
    await app.propose({ payee: 'Second' });
    const page = await visit(app, 'maria', { viewport: { width: 1000, height: 1600 } });
    const button = card(page, 'Second').getByRole('button', { name: 'Approve' });
    await button.hover();
    const before = (await button.boundingBox())!;

    await app.runner.reject(first.id, { by: PEOPLE.noor, reason: 'One\nTwo\nThree' });
    await app.propose({ payee: 'Third' });
    await refresh(page);
    await sees(page, 'Rejected by noor.');
    await sees(page, 'Pay 480 to Third');
    expect(Math.abs((await button.boundingBox())!.y - before.y)).toBeLessThan(1);
    await page.mouse.down();
    await page.mouse.up();
    await sees(card(page, 'Second'), 'Approved by you.');
  });

  it('lets no click through to a card that has only just appeared', async () => {
    const app = office();
    const page = await visit(app);
    await sees(page, 'Nothing is waiting');
    const atArrival = page.evaluate(`new Promise((resolve) => new MutationObserver(() =>
      resolve(getComputedStyle(document.querySelector('.card button')).pointerEvents),
    ).observe(document.querySelector('.cards'), { childList: true }))`);
    await app.propose();
    await refresh(page);
    expect(await atArrival).toBe('none');
  });

  it('keeps a half-typed reason through arrivals, an outage and a decision by someone else', async () => {
    const app = office();
    const { id } = await app.propose();
    const page = await visit(app);
    await press(page, 'Reject…');
    await page.keyboard.type('Wrong ');
    await app.propose({ payee: 'Later' });
    await refresh(page);
    await sees(page, 'Pay 480 to Later');

    await page.context().setOffline(true);
    await refresh(page);
    await sees(page, 'may be out of date');
    await page.keyboard.type('acc');
    await page.context().setOffline(false);

    await app.runner.approve(id, { by: PEOPLE.noor });
    await refresh(page);
    await sees(page, 'Approved by noor.');
    expect(await page.getByRole('textbox').inputValue()).toBe('Wrong acc');
    await page.getByText('may be out of date').waitFor({ state: 'hidden' });
  });

  it('says who was first when a click comes too late', async () => {
    const app = office();
    const { id } = await app.propose();
    const page = await visit(app);
    await page.route('**/api/approve', async (route) => {
      await app.runner.reject(id, { by: PEOPLE.noor, reason: 'Duplicate' });
      await route.continue();
    });
    await press(page, 'Approve');
    await sees(page, 'This answer was not recorded.');
    expect(await page.getByRole('article').innerText()).toMatch(
      /Duplicate.*Rejected by noor\. Not carried out/s,
    );
  });

  it('does not claim to know what became of an answer that got no reply', async () => {
    const app = office();
    await app.propose();
    const page = await visit(app);
    await page.route('**/api/approve', (route) => route.abort(), { times: 1 });
    await press(page, 'Approve');
    await sees(page, 'may not have been recorded');
    await press(page, 'Approve');
    await sees(page, 'Approved by you.');
    expect(await page.getByRole('article').innerText()).not.toContain('may not');
  });

  it('counts the votes of a two-person rule', async () => {
    const app = office({}, Verdict.escalate({ role: 'manager', quorum: 2 }));
    const { id } = await app.propose();
    const page = await visit(app);
    await press(page, 'Approve');
    await sees(page, 'It still needs someone else’s approval.');
    await sees(page, '1 of 2 from the manager role');
    await app.runner.approve(id, { by: PEOPLE.noor });
    await refresh(page);
    await sees(page, 'Approved by you and noor.');
  });

  it("shows the model's text whole and inert, at phone width", async () => {
    const app = office();
    const note = `${'W'.repeat(3000)}\n${'line\n'.repeat(60)}the end`;
    await app.propose({ payee: '<img src=x onerror=alert(1)>\u202Egpj\u200B', amount: 1234567.891, note });
    const page = await visit(app, 'maria', { viewport: { width: 320, height: 640 }, locale: 'de-DE' });
    const values = page.locator('.values dd');
    await values.first().waitFor();
    expect(await values.allInnerTexts()).toEqual([
      '<img src=x onerror=alert(1)><U+202E>gpj<U+200B>',
      '1234567.891',
      note,
    ]);
    await sees(page, 'The codes in red stand for');
    expect(await page.locator('main img').count()).toBe(0);
    expect(await page.locator('main').innerText()).not.toMatch(/[\u202E\u200B]/);
    const clipped = `[document.documentElement, ...document.querySelectorAll('h2, dd')].filter(
      (e) => e.scrollWidth > e.clientWidth || (e.closest('main') && e.scrollHeight > e.clientHeight)).length`;
    expect(await page.evaluate(clipped)).toBe(0);
  });

  it("tells the time left by the server's clock, and shows an expiry", async () => {
    const app = office();
    await app.propose();
    const page = await visit(app);
    await page.clock.setFixedTime(Date.now() + 365 * 86_400_000);
    await page.reload();
    await sees(page, '23 h 59 min left');

    const brief = office({}, Verdict.escalate({ role: 'manager', expiresInMs: 4000 }));
    const other = await visit(brief);
    await brief.propose();
    await refresh(other);
    await sees(other, 'Under 1 min left');
    await sees(other, 'Expired. Not carried out.');
  });

  it('pages both lists, and holds newer past decisions back until asked', async () => {
    const app = office();
    const ids: string[] = [];
    for (let amount = 1; amount <= 27; amount++) ids.push((await app.propose({ amount })).id);
    const page = await visit(app);
    await sees(page, '25+');
    await press(page, 'Show more');
    await sees(page, 'Pay 27 to');
    expect(await page.getByRole('article').count()).toBe(27);

    for (const id of ids.slice(0, 26)) await app.runner.approve(id, { by: PEOPLE.noor });
    await page.getByRole('link', { name: 'Past' }).click();
    await press(page, 'Show more');
    await card(page, 'Pay 1 to').waitFor();
    await app.runner.approve(ids[26], { by: PEOPLE.noor });
    await refresh(page);
    await page.getByRole('button', { name: 'Show newer' }).waitFor();
    expect(await page.getByRole('heading', { level: 2 }).first().innerText()).toBe('Pay 26 to Northwind');
    await press(page, 'Show newer');
    await card(page, 'Pay 27 to').waitFor();
  });

  it('lets an operator, and nobody else, settle an unknown outcome', async () => {
    const app = office();
    const { runId, callId } = await app.loseOutcome();
    const manager = await visit(app);
    await sees(manager, 'Nothing is waiting');
    expect(await manager.getByRole('link').allInnerTexts()).toEqual(['Waiting', 'Past']);

    const page = await visit(app, 'olive');
    await page.getByRole('link', { name: 'To check' }).click();
    await sees(page, `${runId}:${callId}`);
    await press(page, 'It did not go through…');
    await press(page, 'Record that it did not go through');
    await sees(page, 'Settled. It did not go through.');
    expect((await app.runner.get(runId, { actor: PEOPLE.sam })).calls).toMatchObject([{ outcome: 'failed' }]);
  });

  it("offers the way to sign in, and drops one person's items when another signs in", async () => {
    const app = office({ signInUrl: '/login' });
    await app.propose();
    const page = await visit(app, 'stranger');
    expect(await page.getByRole('link', { name: 'Sign in' }).getAttribute('href')).toBe('/login');
    for (const [user, text] of [
      ['maria', 'Pay 480'],
      ['gus', 'Nothing is waiting'],
    ]) {
      await page.context().addCookies([{ name: 'user', value: user, url: page.url() }]);
      await refresh(page);
      await sees(page, text);
    }
    expect(await page.getByRole('article').count()).toBe(0);
  });
});
