/** @typedef {Node | string | false | undefined} Child */

/**
 * Strings become text nodes: nothing on this page is ever parsed as markup.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Someone else's text, with the characters that the server spelled out marked, and kept from reordering ours.
 *
 * @param {string} text
 */
export function quoted(text) {
  const element = el('bdi', { dir: 'ltr' });
  text.split(/(<U\+[0-9A-F]{4,6}>)/).forEach((part, index) => {
    element.append(index % 2 ? el('mark', { title: 'A hidden character' }, part) : part);
  });
  return element;
}

/**
 * Ignores the second half of a double click, which may land on a button that was not there for the first.
 *
 * @param {string} label
 * @param {Record<string, string>} attributes
 * @param {() => unknown} onPress
 */
export function button(label, attributes, onPress) {
  const element = el('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', (event) => {
    if (event.detail <= 1) onPress();
  });
  return element;
}

/**
 * Leaves the element alone if it already reads the same, so that a selection survives and nothing is read out twice.
 *
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const next = el('div', {}, ...children);
  if (next.textContent !== element.textContent) element.replaceChildren(...next.childNodes);
}

let lastId = 0;

export function newId() {
  return `e${++lastId}`;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
