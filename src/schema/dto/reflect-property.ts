import { isDeepStrictEqual } from 'node:util';
import type { ValidatorOptions } from 'class-validator';
import { allowsNull } from '../json-schema/node';
import { isSteadyDefault } from '../json-schema/steady-default';
import type { PropertyRules } from '../libraries/class-validator';
import type { Fixes } from './advice';
import { passesBuiltIns } from './apply-rule';
import type { Declaration } from './declarations';
import type { Property } from './dto';
import { classNamedBy, isAppClass } from './named-types';
import { presenceOf } from './presence';
import { misreading, rescales } from './probe-transform';
import { propertyType } from './property-type';
import type { DtoOf } from './settle-type';
import { documentedValues } from './swagger-hints';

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
  const { description = hint.description } = transforms.note;
  const { type, declared, replaced } = propertyType(declaration, surroundings);
  const presence = presenceOf(name, rules, surroundings.options);
  const named = transforms.type && classNamedBy(transforms.type)?.type;
  const castName = typeof named === 'function' ? named.name : '';
  const unruled = rules.rules.every((rule) => rule.meaning?.passesMissing);
  const switchedOff = !rules.listed && rules.dormant.length > 0;
  const documentedOptional = hint.required === false || hint.selfRequired === false;
  const takesNull = presence.skipsNull || rules.rules.length === 0;
  const property: Property = {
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
    sometimesRequired: presence.sometimesRequired,
    default: defaultOf(initial, rules),
    rules,
    cast: Object.hasOwn(CASTS, castName) ? CASTS[castName] : undefined,
    transform: transforms.transform,
    exposed: transforms.exposed,
    valueClass: [named, design.type].find(isAppClass),
  };
  return property.transform && !declared ? withTrueInput(property, surroundings) : property;
}

/** A schema says what goes into a transform, which need not be what the rules say of its result. */
function withTrueInput(property: Property, { complain }: Surroundings): Property {
  const problem = misreading(property);
  if (problem) {
    complain(
      `has a @Transform that ${problem}. Say what the model should send to it, with @JsonSchema({ type: 'string', description: '...' }) or the like.`,
    );
  }
  return rescales(property) ? { ...property, declared: { type: 'number' }, replaced: true } : property;
}

/** An initial value that breaks the rules, such as `name = ''`, leaves the property required. */
function defaultOf([value, again]: Surroundings['initial'], rules: PropertyRules): Property['default'] {
  if (value === undefined || !passesBuiltIns(value, rules)) return undefined;
  return isSteadyDefault(value) && isDeepStrictEqual(value, again) ? { value } : {};
}
