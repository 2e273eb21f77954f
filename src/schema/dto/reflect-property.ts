import { isDeepStrictEqual } from 'node:util';
import type { ValidatorOptions } from 'class-validator';

import { adopt, unusablePatterns } from '../json-schema/adopt';
import { allowsNull, choicesOf, typesOf, type Node } from '../json-schema/node';
import { isSteadyDefault } from '../json-schema/steady-default';
import type { PropertyRules } from '../libraries/class-validator';
import { adviceOn, type Fixes } from './advice';
import type { Declaration } from './declarations';
import type { Property, ValueType } from './dto';
import { jsonTypeFor } from './dto-schema';
import { presenceOf } from './presence';
import { classNamedBy, documentedValues, isAppClass, settleType, type DtoOf } from './settle-type';
import { passesBuiltIns } from './apply-rule';

export interface Surroundings {
  /** The property's value in two fresh instances. */
  readonly initial: readonly [unknown, unknown];
  readonly options: ValidatorOptions;
  readonly fixes: Fixes;
  readonly dtoOf: DtoOf;
  readonly complain: (problem: string) => void;
}

const CASTS: Record<string, (value: unknown) => unknown> = {
  String,
  Number,
  Boolean,
  Date: (value) => new Date(value as string),
  Buffer: (value) => Buffer.from(value as string),
};

export function reflectProperty(declaration: Declaration, surroundings: Surroundings): Property {
  const { name, rules, transforms, hint, design } = declaration;
  const { initial } = surroundings;
  const { schema, description = hint.description } = transforms.note;
  const refuse = (problem: string): void =>
    surroundings.complain(`has a @JsonSchema that can't be used: ${problem}.`);
  const declared = schema && adopt(schema as Node, {}, refuse);
  for (const pattern of unusablePatterns(declared ?? {}))
    refuse(`/${pattern}/u is not a valid regular expression`);
  const { type, replaced } = typeOf(declaration, declared, surroundings);
  const presence = presenceOf(name, rules, surroundings.options);
  const named = transforms.type && classNamedBy(transforms.type)?.type;
  const castName = typeof named === 'function' ? named.name : '';
  const unruled = rules.rules.every((rule) => rule.meaning?.passesMissing);
  const switchedOff = !rules.listed && rules.dormant.length > 0;
  const documentedOptional = hint.required === false || hint.selfRequired === false;
  const takesNull = presence.skipsNull || rules.rules.length === 0;
  return {
    name,
    key: transforms.key,
    type,
    description,
    documented: type.kind === 'enum' ? undefined : documentedValues(hint),
    declared,
    replaced,
    optional:
      presence.skipsMissing || (unruled && (documentedOptional || switchedOff || rules.rules.length > 0)),
    nullable:
      presence.invitesNull ||
      (takesNull &&
        (hint.nullable === true || initial[0] === null || (declared !== undefined && allowsNull(declared)))),
    conditional: presence.conditional,
    default: defaultOf(initial, rules),
    rules,
    cast: Object.hasOwn(CASTS, castName) ? CASTS[castName] : undefined,
    transform: transforms.transform,
    exposed: transforms.exposed,
    valueClass: [named, design.type].find(isAppClass),
  };
}

function typeOf(
  declaration: Declaration,
  declared: Node | undefined,
  { initial, fixes, dtoOf, complain }: Surroundings,
): { type: ValueType; replaced: boolean } {
  const { rules, transforms, hint, design } = declaration;
  const type = settleType(
    { rules, transformer: transforms.type, hint, design: design.type, initial: initial[0] },
    dtoOf,
  );
  const declaredTypes =
    declared && (choicesOf(declared) ? [] : typesOf(declared)?.filter((name) => name !== 'null'));
  if (type.kind === 'unsettled') {
    const excused =
      declared &&
      (transforms.transform ?? !rules.nested) &&
      type.why !== 'conflict' &&
      type.why !== 'needs-each';
    if (!excused) complain(adviceOn(type, design, fixes));
    return { type: { kind: 'any' }, replaced: true };
  }
  if (!declaredTypes) return { type, replaced: false };
  const agrees =
    declaredTypes.length === 1 &&
    declaredTypes[0]?.replace('integer', 'number') === jsonTypeFor(type)?.replace('integer', 'number');
  // Rules hold after a transform, so they say nothing of what the model sends to one.
  return {
    type,
    replaced:
      !agrees ||
      (transforms.transform !== undefined && jsonTypeFor(type) !== 'object' && jsonTypeFor(type) !== 'array'),
  };
}

/** An initial value that breaks the rules, such as `name = ''`, leaves the property required. */
function defaultOf([value, again]: Surroundings['initial'], rules: PropertyRules): Property['default'] {
  if (value === undefined || !passesBuiltIns(value, rules)) return undefined;
  return isSteadyDefault(value) && isDeepStrictEqual(value, again) ? { value } : {};
}
