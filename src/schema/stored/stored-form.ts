import type { Json } from '../../domain/json';

type Fields = { [key: string]: Json };

/** What JSON has no exact form for. Everything else is stored as itself. */
export type Tagged =
  | { $: 'undefined' }
  | { $: 'number' | 'bigint' | 'date' | 'buffer' | 'bytes' | 'url'; value: string }
  | { $: 'regexp'; value: string; flags: string }
  | { $: 'set'; value: Json[] }
  | { $: 'map'; value: [Json, Json][] }
  /** A plain object that has a `$` key of its own, and one that has no prototype. */
  | { $: 'object' | 'dictionary'; value: Fields }
  | { $: 'instance'; as: string; value: Fields };

export function asTagged(stored: Fields): Tagged {
  return Object.hasOwn(stored, '$') ? (stored as Tagged) : { $: 'object', value: stored };
}
