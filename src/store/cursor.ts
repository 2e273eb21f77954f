import { ToolConfigError } from '../domain/errors';
import type { Page } from '../domain/page';

/** A place in a list: lists are ordered by `rank`, then by `key`. */
export interface Place {
  readonly rank: number;
  readonly key: string;
}

export type ListName = 'due' | 'open' | 'past' | 'unknown';

const CURSOR = /^(\w+) (\S+) ([ -~]*)$/;

export function placeOf(list: ListName, cursor: string | undefined): Place | undefined {
  if (cursor === undefined) return undefined;
  const [, name, digits, key = ''] =
    (typeof cursor === 'string' && CURSOR.exec(Buffer.from(cursor, 'base64url').toString())) || [];
  const place = { rank: Number(digits), key };
  const isRank = list === 'due' ? Number.isFinite : Number.isSafeInteger;
  if (name === list && isRank(place.rank) && cursorOf(list, place) === cursor) return place;
  throw new ToolConfigError(
    'The cursor is not one that this list gave out. Pass the `cursor` of the page before, unchanged, or none for the first page.',
  );
}

export function directionOf(list: ListName): 1 | -1 {
  return list === 'past' ? -1 : 1;
}

/** `found` holds more than `limit` entries if there is a next page. Those of equal rank are in order already. */
export function pageOf<Item>(
  list: ListName,
  found: readonly (Place & { readonly json: string })[],
  limit: number,
): Page<Item> {
  const sorted = found.toSorted((a, b) => (a.rank - b.rank) * directionOf(list));
  const items = sorted.slice(0, limit).map(({ json }) => JSON.parse(json) as Item);
  const last = sorted[limit - 1];
  return last && found.length > limit ? { items, cursor: cursorOf(list, last) } : { items };
}

function cursorOf(list: ListName, { rank, key }: Place): string {
  return Buffer.from(`${list} ${rank} ${key}`).toString('base64url');
}
