import { DAY_OR_INSTANT } from '../libraries/ajv';
import { choicesOf, typesOf, valuesOf, type Node } from './node';

const TYPES: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'true or false',
  array: 'an array',
  object: 'an object',
  null: 'null',
};

const A_DATE_TIME = 'a real date and time with its UTC offset, such as 2030-01-31T09:30:00Z';
const FORMATS: Record<string, string> = {
  [DAY_OR_INSTANT]: A_DATE_TIME,
  'date-time': A_DATE_TIME,
  date: 'a real date, such as 2030-01-31',
  email: 'an email address',
  uuid: 'a UUID',
  uri: 'an absolute URL',
  ipv4: 'an IPv4 address',
  ipv6: 'an IPv6 address',
};

const count = (amount: unknown, noun: string): string =>
  `${String(amount)} ${noun}${amount === 1 ? '' : 's'}`;

const KEYWORDS: Record<string, (value: never) => string> = {
  minimum: (limit: number) => `be at least ${limit}`,
  maximum: (limit: number) => `be at most ${limit}`,
  exclusiveMinimum: (limit: number) => `be greater than ${limit}`,
  exclusiveMaximum: (limit: number) => `be less than ${limit}`,
  multipleOf: (factor: number) => `be a multiple of ${factor}`,
  minLength: (limit: number) =>
    limit === 1 ? 'not be empty' : `be at least ${count(limit, 'character')} long`,
  maxLength: (limit: number) => `be at most ${count(limit, 'character')} long`,
  pattern: (pattern: string) => `match the regular expression /${pattern}/`,
  format: (format: string) => `be ${FORMATS[format] ?? `in the ${format} format`}`,
  contentEncoding: (encoding: string) => `be ${encoding} encoded`,
  minItems: (limit: number) => `have at least ${count(limit, 'item')}`,
  maxItems: (limit: number) => `have at most ${count(limit, 'item')}`,
  uniqueItems: () => 'have no repeated items',
  minProperties: (limit: number) => `have at least ${count(limit, 'key')}`,
  maxProperties: (limit: number) => `have at most ${count(limit, 'key')}`,
};

/** Whether the keyword limits a value of the right type, rather than saying what its structure is. */
export const limitsValue = (keyword: string): boolean => Object.hasOwn(KEYWORDS, keyword);

/** What a keyword asks for, as words that follow "must". */
export function requirementOf(keyword: string, value: unknown): string | undefined {
  return KEYWORDS[keyword]?.(value as never);
}

export const listed = (values: readonly unknown[]): string =>
  values.map((value) => (typeof value === 'bigint' ? String(value) : JSON.stringify(value))).join(', ');

/** What kind of value fits, as words that follow "must be". */
export function kindOf(node: Node): string | undefined {
  const values = valuesOf(node);
  if (values) return values.length === 1 ? listed(values) : `one of ${listed(values)}`;
  if (typeof node.format === 'string' && node.format in FORMATS) return FORMATS[node.format];
  const kinds = choicesOf(node)?.map(kindOf) ?? typesOf(node)?.map((type) => TYPES[type]);
  return kinds?.every(Boolean) ? [...new Set(kinds)].join(' or ') : undefined;
}

export const sentenceOf = (requirement: string): string => `Must ${requirement}.`;
