/** @import { WriteView } from '../views' */
/** @import { Child } from './dom.js' */
import { ApiError } from './api.js';
import { button, el, fill, newId, quoted } from './dom.js';
import { steadily } from './steadily.js';

/** @typedef {{ tone: 'good' | 'bad' | 'warn' | 'plain', headline: string, detail: string }} Ending */

const HIDDEN_CHARACTERS =
  'The codes in red stand for characters that are invisible or change how text reads.';

/** One write: what it would do, and below that the answer. It stays in its place when it ends, and never shrinks. */
export class Card {
  ended = false;
  #busy = false;
  #titleId = newId();
  #status = el('p', { class: 'status', tabindex: '-1', hidden: '' });
  #problem = el('p', { class: 'problem', role: 'alert' });
  #choices = el('div', { class: 'buttons' });
  #form = el('div', { class: 'form', hidden: '' });
  #text = el('textarea', { rows: '2' });
  #footer = el('footer', {}, this.#status, this.#choices, this.#form, this.#problem);
  badge = el('span', { class: 'badge' });
  facts = el('dl', { class: 'facts' });
  history = el('ul', { class: 'votes' });

  /**
   * @param {WriteView} write
   * @param {Child} warning
   */
  constructor(write, warning) {
    this.element = el(
      'article',
      { class: 'card', 'aria-labelledby': this.#titleId },
      el('header', {}, el('h2', { id: this.#titleId }, quoted(write.summary)), this.badge),
      warning && el('p', { class: 'warning' }, warning),
      valuesOf(write),
      this.facts,
      this.history,
      this.#footer,
    );
    if (this.element.querySelector('mark'))
      this.facts.before(el('p', { class: 'warning' }, HIDDEN_CHARACTERS));
  }

  /** @param {Record<string, string>} facts */
  showFacts(facts) {
    const rows = Object.entries(facts);
    fill(
      this.facts,
      ...rows.map(([name, text]) => el('div', {}, el('dt', {}, name), el('dd', {}, quoted(text)))),
    );
  }

  /**
   * @param {string} label
   * @param {string} style
   * @param {() => unknown} onPress
   */
  offer(label, style, onPress) {
    this.#choices.append(button(label, { class: style, 'aria-describedby': this.#titleId }, onPress));
  }

  /**
   * Swaps the buttons for a text box. What was typed survives going back.
   *
   * @param {{ label: string, hint: string, action: string, style: string }} words
   * @param {(text: string) => Promise<void>} onSend
   */
  ask({ label, hint, action, style }, onSend) {
    if (this.#busy) return;
    const opener = document.activeElement;
    const back = () => {
      this.#form.hidden = true;
      this.#choices.hidden = false;
      fill(this.#problem);
      if (opener instanceof HTMLElement) opener.focus();
    };
    this.#form.onkeydown = (event) => {
      if (event.key === 'Escape' && !event.isComposing && !this.ended) back();
    };
    this.#form.replaceChildren(
      el('label', {}, el('strong', {}, label), el('span', {}, hint), this.#text),
      el(
        'div',
        { class: 'buttons' },
        button(action, { class: style }, () => this.send(() => onSend(this.#text.value))),
        button('Back', {}, back),
      ),
    );
    this.#choices.hidden = true;
    this.#form.hidden = false;
    this.#text.focus();
  }

  /**
   * Sends one answer at a time, and says truly what became of it.
   *
   * @param {() => Promise<void>} request
   */
  async send(request) {
    if (this.#busy || this.ended) return;
    this.#busy = true;
    this.#footer.setAttribute('aria-busy', 'true');
    try {
      await request();
      this.#change(() => {
        if (this.#form.contains(document.activeElement)) this.#status.focus({ preventScroll: true });
        this.#form.hidden = true;
        fill(this.#problem);
      });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const doubt = error.inDoubt && ' Your answer may not have been recorded. It is safe to send it again.';
      this.#change(() => fill(this.#problem, error.message, doubt));
    } finally {
      this.#busy = false;
      this.#footer.removeAttribute('aria-busy');
    }
    this.element.dispatchEvent(new Event('answered', { bubbles: true }));
  }

  /** @param {Ending} ending */
  end({ tone, headline, detail }) {
    const hadFocus = this.#footer.contains(document.activeElement);
    this.#change(() => {
      if (!this.ended) fill(this.#problem);
      this.ended = true;
      this.element.dataset.ended = tone;
      fill(this.#status, el('strong', {}, quoted(headline)), ' ', detail);
      this.#status.hidden = false;
      this.#choices.hidden = true;
      // A half-typed reason stays to be read or copied.
      this.#text.readOnly = true;
      if (this.#text.value === '') this.#form.hidden = true;
    });
    const stillTyping = document.activeElement === this.#text && !this.#form.hidden;
    if (hadFocus && !stillTyping) this.#status.focus({ preventScroll: true });
  }

  /** @param {() => void} change */
  #change(change) {
    if (!this.element.isConnected) return change();
    steadily(() => {
      this.#footer.style.minHeight = `${this.#footer.getBoundingClientRect().height}px`;
      change();
    });
  }
}

/** @param {WriteView} write */
function valuesOf({ fields }) {
  const list = el('dl', { class: 'values' });
  for (const { label, description, value, text } of fields) {
    const kind = typeof value === 'number' || (typeof value === 'string' && value) ? typeof value : 'word';
    list.append(
      el(
        'div',
        {},
        el('dt', {}, quoted(label), description && el('small', {}, description)),
        el('dd', { class: kind }, quoted(text)),
      ),
    );
  }
  return list;
}
