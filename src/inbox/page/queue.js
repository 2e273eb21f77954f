/** @import { Page } from '../../domain/page' */
/** @import { Card } from './card.js' */
import { get } from './api.js';
import { List } from './list.js';
import { steadily } from './steadily.js';

/**
 * What waits for the viewer, oldest first.
 *
 * @template {{ id: string }} Item
 * @template {Card & { update?(item: Item): void, dropped(wholeList: boolean): Promise<void> }} C
 */
export class Queue {
  #pages = 1;
  #hasMore = false;
  #path;
  #cardOf;

  /**
   * @param {import('./list.js').ListWords} words
   * @param {string} path
   * @param {(item: Item) => C} cardOf
   * @param {(work: () => Promise<unknown>) => void} inTurn
   */
  constructor(words, path, cardOf, inTurn) {
    this.#path = path;
    this.#cardOf = cardOf;
    /** @type {List<C>} */
    this.list = new List(words, {
      tidyLabel: 'Clear finished',
      onTidy: () => {
        this.list.remove((card) => card.ended);
        this.showState();
      },
      onMore: () =>
        inTurn(async () => {
          const before = this.list.cards.size;
          this.#pages += 1;
          await this.refresh();
          this.list.focusCard(before);
        }),
    });
  }

  /** Such as `3` or `25+`; empty for none. */
  get waiting() {
    const count = [...this.list.cards.values()].filter((card) => !card.ended).length;
    return `${count || ''}${this.#hasMore ? '+' : ''}`;
  }

  /** Resolves to the number of new cards. */
  async refresh() {
    const items = await this.#load();
    const { cards } = this.list;
    const before = cards.size;
    steadily(() => {
      for (const [id, item] of items) {
        if (cards.has(id)) cards.get(id)?.update?.(item);
        else this.list.add(id, this.#cardOf(item));
      }
      this.showState();
    });
    const added = cards.size - before;
    for (const [id, card] of cards) {
      if (!card.ended && !items.has(id)) await card.dropped(!this.#hasMore);
    }
    this.showState();
    return added;
  }

  showState() {
    const canTidy = [...this.list.cards.values()].some((card) => card.ended);
    this.list.showState({ canTidy, hasMore: this.#hasMore });
    this.list.count.textContent = this.waiting;
  }

  async #load() {
    /** @type {Map<string, Item>} */
    const items = new Map();
    let cursor = '';
    for (let left = this.#pages; left > 0; left--) {
      /** @type {Page<Item>} */
      const page = await get(this.#path, { cursor });
      for (const item of page.items) items.set(item.id, item);
      cursor = page.cursor ?? '';
      if (!cursor) break;
    }
    this.#hasMore = cursor !== '';
    return items;
  }
}
