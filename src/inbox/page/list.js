/** @import { Card } from './card.js' */
import { button, el } from './dom.js';

/** @typedef {{ id: string, title: string, intro: string, empty: string }} ListWords */

/**
 * A tab and its cards. Cards are only ever added at the end, and leave only when the person asks.
 *
 * @template {Card} C
 */
export class List {
  /** @type {Map<string, C>} */
  cards = new Map();
  #cards = el('div', { class: 'cards' });
  #empty = el('p', { class: 'empty' }, 'Loading…');
  #words;
  #tidy;
  #more;
  count = el('span', { class: 'count' });

  /**
   * @param {ListWords} words
   * @param {{ tidyLabel: string, onTidy: () => void, onMore: () => void }} actions
   */
  constructor(words, { tidyLabel, onTidy, onMore }) {
    this.#words = words;
    this.tab = el('a', { href: `#${words.id}` }, words.title, this.count);
    this.#tidy = button(tidyLabel, { class: 'quiet idle' }, () => {
      this.element.focus({ preventScroll: true });
      onTidy();
    });
    this.#more = button('Show more', { class: 'more', hidden: '' }, onMore);
    this.element = el(
      'section',
      { 'aria-label': words.title, tabindex: '-1', hidden: '' },
      el('div', { class: 'intro' }, el('p', {}, words.intro), this.#tidy),
      this.#cards,
      this.#empty,
      this.#more,
    );
  }

  /**
   * @param {string} id
   * @param {C} card
   */
  add(id, card) {
    this.cards.set(id, card);
    this.#cards.append(card.element);
  }

  /** @param {(card: C) => boolean} unwanted */
  remove(unwanted) {
    for (const [id, card] of this.cards) {
      if (!unwanted(card)) continue;
      card.element.remove();
      this.cards.delete(id);
    }
  }

  /** @param {{ canTidy: boolean, hasMore: boolean }} state */
  showState({ canTidy, hasMore }) {
    this.#tidy.classList.toggle('idle', !canTidy);
    this.#more.hidden = !hasMore;
    this.#empty.textContent = this.#words.empty;
    this.#empty.hidden = this.cards.size > 0;
  }

  /**
   * Takes the keyboard to the first of the cards that "Show more" brought.
   *
   * @param {number} index
   */
  focusCard(index) {
    const card = [...this.cards.values()][index];
    card?.element.setAttribute('tabindex', '-1');
    card?.element.focus();
  }
}
