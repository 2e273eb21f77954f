import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../check/problems';
import type { Transform } from '../libraries/input-transforms';

const SPELLINGS = [
  ['true', 'false'],
  ['1', '0'],
  [1, 0],
  ['yes', 'no'],
  ['on', 'off'],
  ['Y', 'N'],
];
const FAILED = Symbol('failed');

type Parse = (spelled: unknown) => unknown;

/** An item of a list that the app's transform would cut into several. */
export class SplitItem extends Error {
  readonly problem: Problem;

  constructor(key: string, item: unknown) {
    super();
    const text = ` must not hold ${JSON.stringify(item)}, which would be read as several items`;
    this.problem = { at: [key], text };
  }
}

/**
 * Many transforms were written to parse a query string, and mangle or choke on the JSON value that they were meant
 * to produce: `value === 'true'` makes `true` false, and `value.split(',')` throws on an array. Such a transform gets
 * the value as a query string would spell it, where that spelling loses nothing.
 *
 * `value` is `source[key]` after `@Type`.
 */
export function transformJson(
  transform: Transform,
  value: unknown,
  source: Record<string, unknown>,
  key: string,
): unknown {
  let result: unknown = FAILED;
  let error: unknown;
  try {
    result = transform(value, source);
  } catch (thrown) {
    error = thrown;
  }
  if (result === value) return result;
  const parse: Parse = (text) => {
    try {
      return transform(text, { ...source, [key]: text });
    } catch {
      return FAILED;
    }
  };
  let reread: unknown = FAILED;
  if (typeof value === 'boolean') reread = fromFlag(value, parse);
  else if (typeof value === 'number') reread = fromNumber(value, result, parse);
  else if (isObject(value) && isObject(source[key]) && isMangled(value, result, parse)) {
    reread = fromJson(value, source[key], parse);
    if (reread === FAILED && Array.isArray(value)) reread = fromItems(value, key, parse);
  } else if (Array.isArray(value)) reread = fromFlags(value, result, parse);
  if (reread !== FAILED) return reread;
  if (result === FAILED) throw error;
  return result;
}

function fromFlag(flag: boolean, parse: Parse): unknown {
  const spelling = SPELLINGS.find(([yes, no]) => parse(yes) === true && parse(no) !== true);
  return spelling ? flag || parse(spelling[1]) : FAILED;
}

function fromFlags(flags: unknown[], result: unknown, parse: Parse): unknown {
  if (!flags.every((item) => typeof item === 'boolean') || isDeepStrictEqual(result, flags)) return FAILED;
  const spelling = SPELLINGS.find((pair) => isDeepStrictEqual(parse([...pair]), [true, false]));
  return spelling ? parse(flags.map((flag) => spelling[flag ? 0 : 1])) : FAILED;
}

/** `value ? Number(value) : 10` takes 0 for missing, and "0" for 0. */
function fromNumber(value: number, result: unknown, parse: Parse): unknown {
  if (value !== 0 && Number.isFinite(result)) return FAILED;
  const parsed = parse(String(value));
  return Number.isFinite(parsed) ? parsed : FAILED;
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const isEmpty = (value: object): boolean => Object.keys(value).length === 0;
const classOf = (value: unknown): unknown => isObject(value) && Object.getPrototypeOf(value);

/** Whether a list or an object came out of the transform lost, emptied, wrapped in a list, or cut at its commas. */
function isMangled(value: object, result: unknown, parse: Parse): boolean {
  // A transform that understands lists may take an empty one for none.
  if ((result === undefined || result === null) && isEmpty(value)) return lengthOf(parse(['1'])) === 0;
  if (!isObject(result) || (isEmpty(result) && !isEmpty(value))) return true;
  if (!Array.isArray(value)) return false;
  if (!Array.isArray(result) || result[0] === value) return true;
  return result.length > value.length && lengthOf(parse(['1,2'])) > lengthOf(parse(['1']));
}

const lengthOf = (value: unknown): number => (Array.isArray(value) ? value.length : 0);

/** For a transform that parses JSON, and perhaps builds the declared class from it. */
function fromJson(value: unknown, raw: unknown, parse: Parse): unknown {
  const text = JSON.stringify(raw);
  const parsed = parse(text);
  if (isDeepStrictEqual(parsed, JSON.parse(text))) return value;
  const [built, wanted] = [[parsed].flat(), [value].flat()];
  const sameClasses =
    built.length === wanted.length &&
    wanted.every((item, index) => isObject(item) && classOf(item) === classOf(built[index]));
  return sameClasses && classOf(parsed) === classOf(value) ? parsed : FAILED;
}

/** For a transform that splits text: each item alone. */
function fromItems(items: unknown[], key: string, parse: Parse): unknown {
  if (items.some(isObject)) return FAILED;
  if (items.length === 0) return Array.isArray(parse('1')) ? [] : FAILED;
  const parsed = items.map((item) => parse(String(item)));
  if (!parsed.every(Array.isArray)) return FAILED;
  const split = parsed.findIndex((parts) => parts.length > 1);
  if (split >= 0) throw new SplitItem(key, items[split]);
  return parsed.flat();
}
