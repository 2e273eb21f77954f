import { createHash } from 'node:crypto';

const PLAIN = /^[ -"$-~]{1,200}$/;

/**
 * A short ASCII key that is distinct for distinct texts. Databases refuse NUL, mend lone surrogates and limit the size
 * of index entries. Ordinary text stands for itself, so that tables stay readable; only a digest holds a `#`.
 */
export function keyOf(text: string): string {
  return PLAIN.test(text) ? text : `#${createHash('sha256').update(text, 'utf16le').digest('base64url')}`;
}

/** Several keys as one text, which contains `keySet([key])` only if `key` is among them. */
export function keySet(keys: readonly string[]): string {
  return ['', ...keys, ''].join('\n');
}
