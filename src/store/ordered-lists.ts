import type { Place } from './cursor';

/** Named lists in memory, each kept in order of place. */
export class OrderedLists<Entry extends Place> {
  readonly #lists = new Map<string, Entry[]>();

  add(name: string, entry: Entry): void {
    const list = this.#lists.get(name) ?? [];
    list.splice(countBefore(list, entry), 0, entry);
    this.#lists.set(name, list);
  }

  remove(name: string, entry: Entry): void {
    const list = this.#lists.get(name) ?? [];
    list.splice(countBefore(list, entry), 1);
    if (list.length === 0) this.#lists.delete(name);
  }

  /** The entries beyond `place`, forwards or backwards. */
  *walk(name: string, place: Place | undefined, step: 1 | -1): Generator<Entry> {
    const list = this.#lists.get(name) ?? [];
    const start = place ? countBefore(list, place) : step === 1 ? 0 : list.length;
    for (let index = step === 1 ? start : start - 1; list[index]; index += step) {
      const entry = list[index]!;
      if (!place || compare(entry, place) !== 0) yield entry;
    }
  }
}

function compare(a: Place, b: Place): number {
  return a.rank - b.rank || (a.key < b.key ? -1 : Number(a.key > b.key));
}

function countBefore(list: readonly Place[], place: Place): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(list[middle]!, place) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
