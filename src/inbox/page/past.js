/** @import { Page } from '../../domain/page' */
/** @import { ApprovalView } from '../views' */
/** @import { ApprovalCard } from './approval-card.js' */
import { get } from './api.js';
import { List } from './list.js';
import { steadily } from './steadily.js';

const WORDS = {
  id: 'past',
  title: 'Past',
  intro: 'Decided, expired and withdrawn requests, latest first.',
  empty: 'Nothing has been decided yet.',
};

/** Past decisions. Newer ones belong at the top and would push the rest down, so they wait to be asked for. */
export class Past {
  #cursor = '';
  #hasNewer = false;
  #cardOf;

  /**
   * @param {(item: ApprovalView) => ApprovalCard} cardOf
   * @param {(work: () => Promise<unknown>) => void} inTurn
   */
  constructor(cardOf, inTurn) {
    this.#cardOf = cardOf;
    /** @type {List<ApprovalCard>} */
    this.list = new List(WORDS, {
      tidyLabel: 'Show newer',
      onTidy: () => {
        this.forget();
        inTurn(() => this.refresh());
      },
      onMore: () =>
        inTurn(async () => {
          if (!this.#cursor) return;
          const before = this.list.cards.size;
          this.#append(await get('approvals', { view: 'past', cursor: this.#cursor }));
          this.list.focusCard(before);
        }),
    });
  }

  forget() {
    this.list.remove(() => true);
    this.#hasNewer = false;
  }

  /** Resolves to the approvals that changed last. */
  async refresh() {
    /** @type {Page<ApprovalView>} */
    const page = await get('approvals', { view: 'past' });
    const { cards } = this.list;
    if (cards.size === 0) this.#append(page);
    steadily(() => page.items.forEach((item) => cards.get(item.id)?.update(item)));
    this.#hasNewer = page.items.some((item) => !cards.has(item.id));
    this.#showState();
    return page.items;
  }

  /** @param {Page<ApprovalView>} page */
  #append({ items, cursor = '' }) {
    for (const item of items) if (!this.list.cards.has(item.id)) this.list.add(item.id, this.#cardOf(item));
    this.#cursor = cursor;
    this.#showState();
  }

  #showState() {
    this.list.showState({ canTidy: this.#hasNewer, hasMore: this.#cursor !== '' });
  }
}
