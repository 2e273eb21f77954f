import { isDeepStrictEqual } from 'node:util';
import type { ValidatorOptions } from 'class-validator';
import { adopt, unusablePatterns } from '../json-schema/adopt';
import { allowsNull, choicesOf, typesOf, type Node } from '../json-schema/node';
import { isSteadyDefault } from '../json-schema/steady-default';
import type { PropertyRules } from '../libraries/class-validator';
import { adviceOn, type Fixes, type Unsettled } from './advice';
import { passesBuiltIns } from './apply-rule';
import type { Declaration } from './declarations';
import { innermost, type Property, type ValueType } from './dto';
import { jsonTypeFor } from './dto-schema';
import { classNamedBy, isAppClass } from './named-types';
import { presenceOf } from './presence';
import { misreading, rescales } from './probe-transform';
import { settleType, type DtoOf } from './settle-type';
import { documentedValues, spelledOut } from './swagger-hints';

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
  const { type, declared, replaced } = typeOf(declaration, surroundings);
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

function adopted(schema: object, from: string, { complain }: Surroundings): Node {
  const refuse = (problem: string): void => complain(`has ${from} that can't be used: ${problem}.`);
  const node = adopt(schema as Node, {}, refuse);
  for (const pattern of unusablePatterns(node)) refuse(`/${pattern}/u is not a valid regular expression`);
  return node;
}

const isVague = (type: ValueType | Unsettled): boolean =>
  type.kind === 'unsettled' ? type.why.startsWith('unknown') : innermost(type).kind === 'object';

function typeOf(
  { rules, transforms, hint, design }: Declaration,
  surroundings: Surroundings,
): Pick<Property, 'type' | 'declared' | 'replaced'> {
  const { initial, fixes, dtoOf, complain } = surroundings;
  const transformed = transforms.transform !== undefined;
  const type = settleType(
    { rules, transformer: transforms.type, transformed, hint, design: design.type, initial: initial[0] },
    dtoOf,
  );
  const { schema } = transforms.note;
  const documented = !schema && isVague(type) ? spelledOut(hint) : undefined;
  const declared = schema
    ? adopted(schema, 'a @JsonSchema', surroundings)
    : documented && adopted(documented, 'an @ApiProperty', surroundings);
  const declaredTypes =
    declared && (choicesOf(declared) ? [] : typesOf(declared)?.filter((name) => name !== 'null'));
  if (type.kind === 'unsettled') {
    const excused =
      declared && (transformed || !rules.nested) && type.why !== 'conflict' && type.why !== 'needs-each';
    if (!excused) complain(adviceOn(type, design, fixes));
    return { type: { kind: 'any' }, declared, replaced: true };
  }
  if (!declaredTypes) return { type, declared, replaced: false };
  const agrees =
    declaredTypes.length === 1 &&
    declaredTypes[0]?.replace('integer', 'number') === jsonTypeFor(type)?.replace('integer', 'number');
  // Rules hold after a transform, so they say nothing of what the model sends to one.
  return {
    type,
    declared,
    replaced: !agrees || (transformed && jsonTypeFor(type) !== 'object' && jsonTypeFor(type) !== 'array'),
  };
}

/** An initial value that breaks the rules, such as `name = ''`, leaves the property required. */
function defaultOf([value, again]: Surroundings['initial'], rules: PropertyRules): Property['default'] {
  if (value === undefined || !passesBuiltIns(value, rules)) return undefined;
  return isSteadyDefault(value) && isDeepStrictEqual(value, again) ? { value } : {};
}
