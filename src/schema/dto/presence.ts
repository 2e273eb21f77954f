import type { ValidatorOptions } from 'class-validator';
import type { Condition, PropertyRules } from '../libraries/class-validator';

export interface Presence {
  /** The rules are skipped, at least sometimes, when the value is missing. */
  readonly skipsMissing: boolean;
  /** The rules are skipped for `null`. */
  readonly skipsNull: boolean;
  /** A rule or a condition was written to let `null` in. `@IsOptional` lets it in whatever the type says, so it is no sign. */
  readonly invitesNull: boolean;
  readonly conditional: boolean;
  readonly sometimesRequired: boolean;
}

// Such as `(_, value) => value !== undefined`, which is what PartialType adds when told not to skip null.
const IS_THERE = String.raw`[\w$.]+!==?(undefined|null|void0)`;
const ASKS_IF_THERE = new RegExp(String.raw`^[\w$,()]*(=>)?(\{return)?${IS_THERE}(&&${IS_THERE})?;?\}?$`);

export function presenceOf(
  name: string,
  { rules, conditions, optional }: PropertyRules,
  options: ValidatorOptions,
): Presence {
  const simple = conditions.filter(
    (condition) =>
      ASKS_IF_THERE.test(String(condition).replace(/\s/g, '')) && skips(condition, name, '') === false,
  );
  const conditional = simple.length < conditions.length;
  const skippable = !rules.some((rule) => rule.evenIfMissing);
  const onlyNull = conditions.some(
    (condition) => skips(condition, name, null) && !skips(condition, name, undefined),
  );
  const listsNull = rules.some((rule) => !rule.each && rule.meaning?.values?.includes(null));
  return {
    conditional,
    sometimesRequired:
      conditional &&
      !optional &&
      !conditions.some((condition) => skips(condition, name, undefined) && !skips(condition, name, 'text')),
    invitesNull: onlyNull || listsNull,
    skipsMissing:
      optional ||
      conditions.some((condition) => skips(condition, name, undefined) !== false) ||
      (skippable && Boolean(options.skipMissingProperties || options.skipUndefinedProperties)),
    skipsNull:
      optional ||
      conditions.some((condition) => skips(condition, name, null) !== false) ||
      (skippable && Boolean(options.skipMissingProperties || options.skipNullProperties)),
  };
}

/** Undefined when the answer depends on other properties. */
function skips(condition: Condition, name: string, value: unknown): boolean | undefined {
  let lookedElsewhere = false;
  const look = (): undefined => void (lookedElsewhere = true);
  const object = new Proxy(
    {},
    {
      get: (_, key) => (key === name ? value : look()),
      has: () => Boolean(look()),
      ownKeys: () => look() ?? [],
    },
  );
  try {
    const applies = condition(object, value);
    return lookedElsewhere ? undefined : !applies;
  } catch {
    return undefined;
  }
}
