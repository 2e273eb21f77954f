import type { Json } from '../../domain/json';
import { isUnicodePattern } from '../json-schema/adopt';
import type { Node } from '../json-schema/node';
import { listed } from '../json-schema/requirements';
import { enumMembers, type EnumMembers } from './enum-members';
import { TEXT_RULES } from './text-rules';

/** What one of class-validator's own rules says of a value. */
export interface Meaning extends Partial<EnumMembers> {
  /** The only kind of value that can pass. */
  readonly kind?: 'string' | 'number' | 'integer' | 'boolean' | 'date' | 'array' | 'object';
  readonly instanceOf?: unknown;
  /** Each applies only to a value of the type that it is for. */
  readonly keywords?: Node;
  /** What the keywords leave unsaid, as words that follow "must". */
  readonly words?: string | undefined;
  /** What to say of a value that fails, where the schema has no need to say it. */
  readonly failure?: string;
  readonly passesMissing?: boolean;
}

type Options = Record<string, unknown> | undefined;

function detail(...settings: unknown[]): string {
  const given = settings.filter(
    (setting) => setting !== undefined && setting !== null && JSON.stringify(setting) !== '{}',
  );
  const written = given.map((setting) =>
    typeof setting === 'string'
      ? setting
      : JSON.stringify(setting, (_, value: unknown) => (value instanceof RegExp ? String(value) : value)),
  );
  return written.length > 0 ? ` (${written.join(', ')})` : '';
}

const isPrimitive = (value: unknown): value is Json =>
  value === null || ['string', 'number', 'boolean'].includes(typeof value);
const text = (keywords: Node, words?: string): Meaning => ({ kind: 'string', keywords, words });
const number = (keywords: Node, words?: string): Meaning => ({ kind: 'number', keywords, words });
const array = (keywords: Node, words?: string): Meaning => ({ kind: 'array', keywords, words });
const oneOf = (values: readonly unknown[]): Meaning => {
  const present = values.filter((value) => value !== undefined);
  const passesMissing = present.length < values.length;
  return present.every(isPrimitive)
    ? { values: present, passesMissing }
    : { words: `be one of ${listed(present)}`, passesMissing };
};

// The limit is often the time of start-up, or a function: a schema that stated it would be stale, and differ between replicas.
const dateLimit =
  (side: string) =>
  (limit: Date | (() => Date)): Meaning => ({
    kind: 'date',
    words:
      typeof limit === 'function' || Math.abs(limit.getTime() - Date.now()) <= process.uptime() * 1000 + 1000
        ? `not be ${side} a limit that depends on the current time`
        : `not be ${side} ${limit.toISOString()}`,
    get failure() {
      return `not be ${side} ${(typeof limit === 'function' ? limit() : limit).toISOString()}`;
    },
  });

function matching(pattern: RegExp | string, modifiers?: string): Meaning {
  const { source, flags } = typeof pattern === 'string' ? new RegExp(pattern, modifiers) : pattern;
  const exact =
    /^[dgu]*$/.test(flags) && isUnicodePattern(source) && (flags.includes('u') || !/\\(p|u\{)/i.test(source));
  return exact
    ? text({ pattern: source })
    : text(
        {},
        `match the regular expression /${source}/${flags}${flags.includes('i') ? ', in any letter case' : ''}`,
      );
}

const RULES: Record<string, (...constraints: never[]) => Meaning> = {
  isDefined: () => ({ failure: 'be given' }),
  isEmpty: () => ({ words: 'be empty', passesMissing: true }),
  isNotEmpty: () => ({ keywords: { minLength: 1 } }),
  equals: (value: unknown) => oneOf([value]),
  notEquals: (value: unknown) => ({ words: `not be ${listed([value])}`, passesMissing: value !== undefined }),
  isIn: (values: unknown[]) => oneOf([...values]),
  isNotIn: (values: unknown[]) => ({
    words: `not be any of ${listed(values)}`,
    passesMissing: !values.includes(undefined),
  }),
  isEnum(entity: object) {
    const { values, names } = enumMembers(entity);
    return { ...oneOf(values), names };
  },

  isBoolean: () => ({ kind: 'boolean', failure: 'be true or false' }),
  isString: () => ({ kind: 'string', failure: 'be a string' }),
  isInt: () => ({ kind: 'integer', failure: 'be an integer' }),
  isDate: () => ({ kind: 'date', failure: 'be a date' }),
  isArray: () => ({ kind: 'array', failure: 'be an array' }),
  isObject: () => ({ kind: 'object', failure: 'be an object' }),
  isNotEmptyObject: () => ({ kind: 'object', keywords: { minProperties: 1 } }),
  isInstance: (instanceOf: unknown) => ({ instanceOf, failure: 'be of the declared kind' }),
  isNumber: ({ maxDecimalPlaces: places }: { maxDecimalPlaces?: number } = {}) =>
    places === undefined
      ? { kind: 'number', failure: 'be a number' }
      : number({}, `have at most ${places} decimal place${places === 1 ? '' : 's'}`),

  min: (minimum: number) => number({ minimum }),
  max: (maximum: number) => number({ maximum }),
  isPositive: () => number({ exclusiveMinimum: 0 }),
  isNegative: () => number({ exclusiveMaximum: 0 }),
  isDivisibleBy: (divisor: number) => number({ multipleOf: Math.abs(Math.trunc(divisor)) || divisor }),
  isLatitude: () => ({ words: 'be a latitude, from -90 to 90' }),
  isLongitude: () => ({ words: 'be a longitude, from -180 to 180' }),
  minDate: dateLimit('before'),
  maxDate: dateLimit('after'),

  minLength: (minLength: number) => text({ minLength }),
  maxLength: (maxLength: number) => text({ maxLength }),
  isLength: (minLength: number, maxLength?: number) => text({ minLength, maxLength }),
  isByteLength: (least: number, most?: number) =>
    text({}, `be ${most === undefined ? `at least ${least}` : `${least} to ${most}`} bytes long in UTF-8`),
  contains: (part: string) => text({}, `contain ${listed([part])}`),
  notContains: (part: string) => text({}, `not contain ${listed([part])}`),
  matches: matching,
  isEmail: (options: Options) =>
    detail(options) ? text({}, `be an email address${detail(options)}`) : text({ format: 'email' }),
  isUuid: (version: unknown) =>
    text(
      { format: 'uuid' },
      version && version !== 'all'
        ? `be a UUID of version ${listed([version].flat()).replaceAll('"', '')}`
        : undefined,
    ),
  isRFC3339: () => text({ format: 'date-time' }),
  isIp: (version: string | number | undefined) =>
    version ? text({ format: `ipv${version}` }) : text({}, 'be an IP address'),
  // Unless it is told otherwise, the rule takes "example.com", which the uri format does not.
  isUrl: (options: Options) =>
    text(options?.require_protocol ? { format: 'uri' } : {}, `be a URL${detail(options)}`),
  isPhoneNumber: (region: string | undefined) =>
    text(
      {},
      region ? `be a phone number (${region})` : 'be a phone number that starts with + and its country code',
    ),

  arrayNotEmpty: () => array({ minItems: 1 }),
  arrayMinSize: (minItems: number) => array({ minItems }),
  arrayMaxSize: (maxItems: number) => array({ maxItems }),
  arrayUnique: () => array({ uniqueItems: true }),
  arrayContains: (values: unknown[]) => array({}, `include ${listed(values)}`),
  arrayNotContains: (values: unknown[]) => array({}, `not include any of ${listed(values)}`),
};

/** Undefined for the app's own rules. */
export function meaningOf(name: string, constraints: readonly unknown[] = []): Meaning | undefined {
  try {
    if (Object.hasOwn(TEXT_RULES, name)) return text({}, `be ${TEXT_RULES[name]}${detail(...constraints)}`);
    return Object.hasOwn(RULES, name) ? RULES[name]?.(...(constraints as never[])) : undefined;
  } catch {
    // An app's rule that borrows a built-in's name, with other arguments.
    return undefined;
  }
}
