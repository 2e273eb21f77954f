/** @import { SessionView } from '../views' */
import { ApiError, get } from './api.js';
import { byId, el, fill } from './dom.js';
import { Inbox } from './inbox.js';

const POLL_MS = 3000;
const BACKGROUND_POLL_MS = 30_000;

/** @type {Inbox | undefined} */
let inbox;
let shownFor = '';
let turn = Promise.resolve();
/** @type {number | undefined} */
let timer;

/**
 * Loads go one after another, so that an older list never overtakes a newer one.
 *
 * @param {() => Promise<unknown>} work
 */
function inTurn(work) {
  turn = turn.then(work).then(() => fill(byId('trouble')), showTrouble);
}

/** @param {unknown} error */
function showTrouble(error) {
  if (!(error instanceof ApiError)) return reportError(error);
  const { signInUrl } = error.body;
  // Signing in beside this page keeps what has been typed on it.
  const link = signInUrl && el('a', { href: signInUrl, target: inbox ? '_blank' : '_self' }, 'Sign in');
  const stale = inbox && 'What you see may be out of date. ';
  fill(byId('trouble'), `${error.message} `, stale, error.inDoubt && 'Trying again…', link);
}

function poll() {
  inTurn(async () => {
    try {
      /** @type {SessionView} */
      const session = await get('session');
      const person = JSON.stringify([session.viewer.id, session.viewer.tenant, session.isOperator]);
      if (!inbox || person !== shownFor) inbox = new Inbox(session, inTurn);
      shownFor = person;
      await inbox.refresh();
    } finally {
      clearTimeout(timer);
      timer = window.setTimeout(poll, document.hidden ? BACKGROUND_POLL_MS : POLL_MS);
    }
  });
}

addEventListener('hashchange', () => {
  inbox?.showTab();
  poll();
});
document.addEventListener('answered', poll);
document.addEventListener('visibilitychange', poll);
setInterval(() => inbox?.tick(), 1000);
poll();
