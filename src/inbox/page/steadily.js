let changing = false;

/**
 * Changes the page, then scrolls so that what the person is pointing at, typing in or reading stays where it was.
 *
 * @param {() => void} change
 */
export function steadily(change) {
  if (changing) return change();
  const anchors = [
    ...[...document.querySelectorAll('main :is(.card, .card *, .more):hover')].reverse(),
    ...document.querySelectorAll('main :focus'),
    ...document.querySelectorAll('.card > footer'),
  ]
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > 0 && box.top < innerHeight);
  changing = true;
  try {
    change();
  } finally {
    changing = false;
  }
  const anchor = anchors.find(({ element }) => element.getClientRects().length > 0);
  const shift = anchor ? anchor.element.getBoundingClientRect().top - anchor.box.top : 0;
  if (shift === 0) return;
  // A short page has no room to scroll into.
  document.body.style.minHeight = `${scrollY + shift + innerHeight}px`;
  scrollBy(0, shift);
}
