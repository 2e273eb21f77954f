import { isDeepStrictEqual } from 'node:util';
import type { Transform } from '../libraries/input-transforms';

const SPELLINGS = [
  ['true', 'false'],
  ['1', '0'],
  ['yes', 'no'],
];
const FAILED = Symbol('failed');

/**
 * Many transforms were written to parse a query string, and mangle or choke on the JSON value that they were meant
 * to produce: `value === 'true'` makes `true` false, and `value.split(',')` throws on an array.
 */
export function transformJson(transform: Transform, value: unknown, source: object, key: string): unknown {
  let result: unknown;
  try {
    result = transform(value, source);
  } catch (error) {
    result = fromText(value, spelled(transform, source, key));
    if (result === FAILED) throw error;
  }
  return typeof value === 'boolean' && result !== value && parsesBooleans(spelled(transform, source, key))
    ? value
    : result;
}

type Parse = (text: string) => unknown;

function spelled(transform: Transform, source: object, key: string): Parse {
  return (text) => {
    try {
      return transform(text, { ...source, [key]: text });
    } catch {
      return FAILED;
    }
  };
}

function parsesBooleans(parse: Parse): boolean {
  return SPELLINGS.some(([yes = '', no = '']) => parse(yes) === true && parse(no) === false);
}

/** Tries the transform on the value as a query string would spell it, where that spelling loses nothing. */
function fromText(value: unknown, parse: Parse): unknown {
  if (typeof value === 'boolean' || typeof value === 'number') {
    const parsed = parse(String(value));
    return typeof parsed === typeof value ? parsed : FAILED;
  }
  if (typeof value !== 'object' || value === null) return FAILED;
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) {
    const items = value.map((item) => parse(String(item)));
    if (items.every((parsed) => Array.isArray(parsed) && parsed.length === 1)) return items.flat();
  }
  const text = JSON.stringify(value);
  return isDeepStrictEqual(parse(text), JSON.parse(text)) ? value : FAILED;
}
