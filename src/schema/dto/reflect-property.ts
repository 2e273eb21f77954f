import { isDeepStrictEqual } from 'node:util';
import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { adopt } from '../json-schema/adopt';
import { allowsNull, choicesOf, typesOf, type Node } from '../json-schema/node';
import { isSteadyDefault } from '../json-schema/steady-default';
import type { PropertyRules } from '../libraries/class-validator';
import type { DesignType } from '../libraries/design-type';
import type { PropertyTransforms } from '../libraries/input-transforms';
import type { SwaggerProperty } from '../libraries/swagger';
import { adviceOn, type Fixes } from './advice';
import { meaningOf } from './built-in-rules';
import type { Dto, Property, ValueType } from './dto';
import { jsonTypeFor } from './dto-schema';
import { presenceOf } from './presence';
import { classNamedBy, documentedValues, isAppClass, settleType } from './settle-type';
import { passesBuiltIns } from './validate';

/** What each library recorded of one property. */
export interface Declaration {
  readonly name: string;
  readonly rules: PropertyRules;
  readonly transforms: PropertyTransforms;
  readonly hint: SwaggerProperty;
  readonly design: DesignType;
  /** Its value in two fresh instances. */
  readonly initial: readonly [unknown, unknown];
  readonly fixes: Fixes;
}

export interface Surroundings {
  readonly options: ValidatorOptions;
  readonly dtoOf: (type: Class) => Dto | undefined;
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
  const { name, rules, transforms, hint, design, initial } = declaration;
  const { schema, description = hint.description } = transforms.note;
  const declared =
    schema &&
    adopt(schema as Node, {}, (problem) =>
      surroundings.complain(`has a @JsonSchema that can't be used: ${problem}.`),
    );
  const { type, replaced } = typeOf(declaration, declared, surroundings);
  const presence = presenceOf(name, rules, surroundings.options);
  const named = transforms.type && classNamedBy(transforms.type)?.type;
  const castName = typeof named === 'function' ? named.name : '';
  const unruled = rules.rules.every((rule) => meaningOf(rule)?.passesMissing);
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
    default: defaultOf(declaration),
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
  { dtoOf, complain }: Surroundings,
): { type: ValueType; replaced: boolean } {
  const { rules, transforms, hint, design, initial, fixes } = declaration;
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
function defaultOf({ initial: [value, again], rules }: Declaration): Property['default'] {
  if (value === undefined || !passesBuiltIns(value, rules)) return undefined;
  return isSteadyDefault(value) && isDeepStrictEqual(value, again) ? { value } : {};
}
