import type { Ajv2020, ErrorObject } from 'ajv/dist/2020';
import { isEmail, isFQDN, isIP, isISO8601, isRFC3339, isUUID } from 'class-validator';
import type { Schema } from '../input-spec';

export type Mismatch = ErrorObject;
export type Matcher = (value: unknown) => readonly Mismatch[] | undefined;

const isDay = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && isISO8601(text, { strict: true });
const isInstant = (text: string): boolean =>
  isRFC3339(text) && isDay(text.slice(0, 10)) && !Number.isNaN(Date.parse(text));

/** The format of a `Date` property: a bare day is midnight UTC, and a time with no offset could mean anything. */
export const DAY_OR_INSTANT = 'day-or-instant';

const formats: Record<string, (text: string) => boolean> = {
  [DAY_OR_INSTANT]: (text) => isInstant(text) || isDay(text),
  'date-time': isInstant,
  date: isDay,
  time: (text) => isRFC3339(`2000-01-01T${text}`),
  duration: (text) =>
    /^P(?!$)(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?$/.test(text),
  email: (text) => isEmail(text),
  hostname: (text) => isFQDN(text, { require_tld: false }),
  uri: (text) => URL.canParse(text),
  ipv4: (text) => isIP(text, 4),
  ipv6: (text) => isIP(text, 6),
  uuid: (text) => isUUID(text, 'loose' as 'all'),
};

let ajv: Ajv2020 | undefined;

/** Loads Ajv on first use: it would cost more at start-up than reflecting a hundred tools. */
export function compileMatcher(schema: Schema): Matcher {
  ajv ??= new (require('ajv/dist/2020') as { Ajv2020: typeof Ajv2020 }).Ajv2020({
    allErrors: true,
    verbose: true,
    ownProperties: true,
    strict: false,
    strictNumbers: true,
    multipleOfPrecision: 9,
    meta: false,
    validateSchema: false,
    logger: false,
    code: { optimize: false },
    formats,
  });
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  return (value) => (validate(value) ? undefined : (validate.errors ?? []));
}
