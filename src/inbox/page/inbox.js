/** @import { ApprovalView, SessionView, UnknownView } from '../views' */
import { ApprovalCard } from './approval-card.js';
import { byId, fill, quoted } from './dom.js';
import { Past } from './past.js';
import { Queue } from './queue.js';
import { steadily } from './steadily.js';
import { UnknownCard } from './unknown-card.js';

const WAITING = {
  id: 'waiting',
  title: 'Waiting',
  intro: 'Nothing here happens until it is approved.',
  empty: 'Nothing is waiting for you. New requests appear here by themselves.',
};

const UNKNOWN = {
  id: 'unknown',
  title: 'To check',
  intro: 'These started, but no result came back. Look each one up in the system that it acts on.',
  empty: 'There is nothing to check.',
};

/** One person's lists, and which of them shows. */
export class Inbox {
  #waiting;
  #past;
  #unknown;
  #lists;

  /**
   * @param {SessionView} session
   * @param {(work: () => Promise<unknown>) => void} inTurn
   */
  constructor({ viewer, isOperator }, inTurn) {
    const approvalCard = (/** @type {ApprovalView} */ item) => new ApprovalCard(item, viewer);
    const unknownCard = (/** @type {UnknownView} */ item) => new UnknownCard(item, viewer);
    this.#waiting = new Queue(WAITING, 'approvals', approvalCard, inTurn);
    this.#past = new Past(approvalCard, inTurn);
    this.#unknown = isOperator ? new Queue(UNKNOWN, 'unknown-outcomes', unknownCard, inTurn) : undefined;
    this.#lists = [this.#waiting, this.#past, this.#unknown].flatMap((part) => (part ? [part.list] : []));
    byId('viewer').replaceChildren('Signed in as ', quoted(viewer.label));
    byId('tabs').replaceChildren(...this.#lists.map((list) => list.tab));
    byId('lists').replaceChildren(...this.#lists.map((list) => list.element));
    this.showTab();
  }

  showTab() {
    const shown = this.#lists.find((list) => list.tab.hash === location.hash) ?? this.#waiting.list;
    for (const list of this.#lists) {
      list.element.hidden = list !== shown;
      list.tab.setAttribute('aria-current', list === shown ? 'page' : 'false');
    }
    this.#past.forget();
    document.body.style.minHeight = '';
  }

  async refresh() {
    const { cards } = this.#waiting.list;
    const added = await this.#waiting.refresh();
    if (added > 0) fill(byId('news'), `${added} new. ${this.#waiting.waiting} waiting for you.`);
    if (!this.#past.list.element.hidden || [...cards.values()].some((card) => card.unfinished)) {
      const changed = await this.#past.refresh();
      steadily(() => changed.forEach((item) => cards.get(item.id)?.update(item)));
    }
    await this.#unknown?.refresh();
    this.tick();
  }

  tick() {
    for (const { list } of [this.#waiting, this.#past]) list.cards.forEach((card) => card.tick());
    const { waiting } = this.#waiting;
    document.title = waiting ? `(${waiting}) Approvals` : 'Approvals';
  }
}
