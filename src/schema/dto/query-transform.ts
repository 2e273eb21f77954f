import { isDeepStrictEqual } from 'node:util';
import type { Transform } from '../libraries/input-transforms';

const SPELLINGS = [
  ['true', 'false'],
  ['1', '0'],
  ['yes', 'no'],
];
const FAILED = Symbol('failed');

type Parse = (spelled: unknown) => unknown;

/**
 * Many transforms were written to parse a query string, and mangle or choke on the JSON value that they were meant
 * to produce: `value === 'true'` makes `true` false, and `value.split(',')` throws on an array.
 */
export function transformJson(transform: Transform, value: unknown, source: object, key: string): unknown {
  const parse: Parse = (text) => {
    try {
      return transform(text, { ...source, [key]: text });
    } catch {
      return FAILED;
    }
  };
  let result: unknown;
  try {
    result = transform(value, source);
  } catch (error) {
    result = fromText(value, parse);
    if (result === FAILED) throw error;
    return result;
  }
  if (result === value) return result;
  const reparsed = typeof value === 'boolean' ? fromFlag(value, parse) : fromList(value, result, parse);
  return reparsed === FAILED ? result : reparsed;
}

function fromFlag(flag: boolean, parse: Parse): unknown {
  const spelling = SPELLINGS.find(([yes, no]) => parse(yes) === true && parse(no) !== true);
  return spelling ? flag || parse(spelling[1]) : FAILED;
}

/** For a list that the transform emptied, or whose flags it changed. */
function fromList(value: unknown, result: unknown, parse: Parse): unknown {
  if (!Array.isArray(value) || value.length === 0) return FAILED;
  if (result === undefined || (Array.isArray(result) && result.length === 0)) return fromText(value, parse);
  if (!value.every((item) => typeof item === 'boolean') || isDeepStrictEqual(result, value)) return FAILED;
  const spelling = SPELLINGS.find((pair) => isDeepStrictEqual(parse([...pair]), [true, false]));
  return spelling ? parse(value.map((flag) => spelling[flag ? 0 : 1])) : FAILED;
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
