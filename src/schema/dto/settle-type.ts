import type { TypeHelpOptions, TypeMetadata } from 'class-transformer';
import type { Class } from '../../domain/class';
import type { Json } from '../../domain/json';
import type { PropertyRules, Rule } from '../libraries/class-validator';
import type { SwaggerProperty } from '../libraries/swagger';
import { enumValues, meaningOf } from './built-in-rules';
import type { Dto, ValueType } from './dto';

/** All that is known of a property's type, from the most trusted source to the least. */
export interface Clues {
  readonly rules: PropertyRules;
  readonly transformer: TypeMetadata | undefined;
  /** Swagger's options, or an `@Arg`'s `type`. */
  readonly hint: SwaggerProperty;
  readonly design: unknown;
  readonly initial: unknown;
}

export type Unsettled =
  | {
      readonly kind: 'unsettled';
      readonly why: 'unknown' | 'unknown-item' | 'no-class' | 'dynamic-type' | 'undefined-type';
    }
  | {
      readonly kind: 'unsettled';
      readonly why: 'bare-class' | 'conflict' | 'needs-each';
      readonly detail: string;
    };

type Settled = ValueType | Unsettled;

export interface Classes {
  /** False for a class with no decorated property, such as a decimal or an id. */
  readonly isDto: (type: Class) => boolean;
  readonly dtoOf: (type: Class) => Dto;
}

const NAMED: Record<string, ValueType['kind']> = {
  String: 'string',
  Number: 'number',
  Boolean: 'boolean',
  Date: 'date',
  BigInt: 'bigint',
  string: 'string',
  number: 'number',
  integer: 'integer',
  boolean: 'boolean',
  bigint: 'bigint',
  object: 'object',
};
const CONTAINERS: Record<string, 'array' | 'set' | 'map'> = {
  Array: 'array',
  array: 'array',
  Set: 'set',
  Map: 'map',
};

// By name, not identity: a test runner's sandbox has its own copy of each built-in class.
const nameOf = (type: unknown): string =>
  typeof type === 'function' ? type.name : typeof type === 'string' ? type : '';
const lookUp = <T>(table: Record<string, T>, type: unknown): T | undefined =>
  Object.hasOwn(table, nameOf(type)) ? table[nameOf(type)] : undefined;

export function isAppClass(type: unknown): type is Class {
  return (
    typeof type === 'function' &&
    Boolean(type.prototype) &&
    !lookUp(NAMED, type) &&
    !lookUp(CONTAINERS, type) &&
    !/^(Object|Function|Promise|Symbol)$/.test(type.name)
  );
}

/** What `@Type` names. A function that looks at the input has no one answer. */
export function classNamedBy({ typeFunction, reflectedType }: TypeMetadata): { type: unknown } | undefined {
  if (!typeFunction) return { type: reflectedType };
  const refuse = (): never => {
    throw new Error('The type depends on the input.');
  };
  try {
    return { type: typeFunction(new Proxy({} as TypeHelpOptions, { get: refuse })) };
  } catch {
    return undefined;
  }
}

export function settleType(clues: Clues, classes: Classes): Settled {
  const hint = unwrapped(clues.hint);
  const container = containerOf(clues, hint);
  if (!container) return settleSingle(clues, hint, () => true, classes);
  const misplaced = clues.rules.rules.find((rule) => {
    const { kind, values } = meaningOf(rule) ?? {};
    return (
      !rule.each &&
      !rule.condition &&
      (values ?? (kind && kind !== 'array' && (kind !== 'object' || container === 'array')))
    );
  });
  if (misplaced) return { kind: 'unsettled', why: 'needs-each', detail: decoratorOf(misplaced) };

  const itemHint = hint.items
    ? unwrapped(hint.items)
    : { ...hint, isArray: false, type: lookUp(CONTAINERS, hint.type) ? undefined : hint.type };
  const itemClues = {
    ...clues,
    design: undefined,
    initial: Array.isArray(clues.initial) ? (clues.initial[0] as unknown) : undefined,
  };
  const ofLists =
    itemHint.items ?? clues.rules.rules.some((rule) => rule.each && meaningOf(rule)?.kind === 'array');
  const item = ofLists
    ? listOf(
        'array',
        settleSingle(itemClues, unwrapped(itemHint.items ?? itemHint), () => false, classes),
      )
    : settleSingle(itemClues, itemHint, (rule) => rule.each, classes);
  return listOf(container, item);
}

function listOf(kind: 'array' | 'set' | 'map', item: Settled): Settled {
  if (item.kind !== 'unsettled') return { kind, item };
  return item.why === 'unknown' ? { ...item, why: 'unknown-item' } : item;
}

/** Swagger's `type` may be lazy, and `[X]` is a list of X. */
function unwrapped(hint: SwaggerProperty): SwaggerProperty {
  const { type } = hint;
  const isLazy = typeof type === 'function' && (!type.prototype || type.name === 'type');
  if (isLazy) return unwrapped({ ...hint, type: (type as () => unknown)() });
  if (Array.isArray(type))
    return { ...hint, type: 'array', enum: undefined, items: { type: type[0] as unknown, enum: hint.enum } };
  return hint;
}

function containerOf(
  { rules, design, initial }: Clues,
  hint: SwaggerProperty,
): 'array' | 'set' | 'map' | undefined {
  const all = [...rules.rules, ...rules.dormant];
  if (all.some((rule) => !rule.each && meaningOf(rule)?.kind === 'array')) return 'array';
  const declared =
    lookUp(CONTAINERS, design) ?? lookUp(CONTAINERS, hint.type) ?? (hint.isArray ? 'array' : undefined);
  if (declared) return declared;
  // `each` is harmless on a single value, and often written there.
  const ruledSingle = rules.rules.some(
    (rule) => !rule.each && (meaningOf(rule)?.kind ?? meaningOf(rule)?.values),
  );
  if (ruledSingle || lookUp(NAMED, design) || isAppClass(design)) return undefined;
  const initialKind = lookUp(CONTAINERS, (initial as object | undefined)?.constructor);
  return initialKind ?? (rules.nested?.each || all.some((rule) => rule.each) ? 'array' : undefined);
}

function settleSingle(
  clues: Clues,
  hint: SwaggerProperty,
  concerns: (rule: Rule) => boolean,
  classes: Classes,
): Settled {
  const { rules, transformer } = clues;
  const firm = rules.rules.filter((rule) => concerns(rule) && !rule.condition);
  const ruled = typeFromRules(firm);
  const named = transformer ? classNamedBy(transformer) : { type: undefined };
  if (ruled && ruled.kind !== 'object') return castConflict(ruled, named?.type, firm) ?? ruled;

  const discriminator = transformer?.options?.discriminator;
  if (discriminator) {
    const variants = new Map<string, Dto>();
    for (const { name, value } of discriminator.subTypes) {
      if (!value) return { kind: 'unsettled', why: 'undefined-type' };
      variants.set(name, classes.dtoOf(value));
    }
    return {
      kind: 'union',
      tag: discriminator.property,
      keepTag: Boolean(transformer.options.keepDiscriminatorProperty),
      variants,
    };
  }
  if (!named) return { kind: 'unsettled', why: 'dynamic-type' };
  if (transformer?.typeFunction && named.type === undefined)
    return { kind: 'unsettled', why: 'undefined-type' };

  const instanceOf = firm.map((rule) => meaningOf(rule)?.instanceOf);
  const candidates = [
    named.type,
    ...instanceOf,
    documentedValues(hint),
    hint.type,
    clues.design,
    clues.initial?.constructor,
  ];
  const found = candidates.reduce<Settled | undefined>(
    (settled, candidate) => settled ?? typeNamed(candidate, classes),
    undefined,
  );
  if (found?.kind === 'dto') return found;
  if (rules.nested) return found?.kind === 'unsettled' ? found : { kind: 'unsettled', why: 'no-class' };
  const weak = [...rules.rules, ...rules.dormant].filter(concerns).map((rule) => typeFromRules([rule]));
  return ruled ?? found ?? weak.find(Boolean) ?? { kind: 'unsettled', why: 'unknown' };
}

export function documentedValues(hint: SwaggerProperty): Json[] | undefined {
  const values: unknown = typeof hint.enum === 'function' ? (hint.enum as () => unknown)() : hint.enum;
  return values ? enumValues(values) : undefined;
}

function typeNamed(type: unknown, classes: Classes): Settled | undefined {
  // swc gives an imported enum's own object as the design type.
  if (typeof type === 'object' && type) return { kind: 'enum', values: enumValues(type) };
  if (!isAppClass(type)) {
    const kind = lookUp(NAMED, type);
    return kind && ({ kind } as ValueType);
  }
  return classes.isDto(type)
    ? { kind: 'dto', dto: classes.dtoOf(type) }
    : { kind: 'unsettled', why: 'bare-class', detail: type.name };
}

const decoratorOf = ({ name }: Rule): string => `@${name.charAt(0).toUpperCase()}${name.slice(1)}`;
const family = (kind: string): string => (kind === 'integer' ? 'number' : kind);

function typeFromRules(rules: Rule[]): Settled | undefined {
  const typed = rules.filter((rule) => meaningOf(rule)?.kind);
  const kinds = typed
    .map((rule) => meaningOf(rule)?.kind ?? 'any')
    .filter((kind, _, all) => kind !== 'object' || !all.includes('date'));
  const [kind] = kinds;
  const lists = rules.flatMap((rule) => (meaningOf(rule)?.values ? [meaningOf(rule)?.values ?? []] : []));
  const values = lists[0]?.filter(
    (value) =>
      value !== null &&
      lists.every((list) => list.includes(value)) &&
      (!kind || typeof value === family(kind)),
  );
  if (values?.length === 0 || kinds.some((other) => family(other) !== family(kind ?? other))) {
    const clashing = rules.filter((rule) => typed.includes(rule) || meaningOf(rule)?.values);
    return { kind: 'unsettled', why: 'conflict', detail: clashing.map(decoratorOf).join(' and ') };
  }
  if (values) return { kind: 'enum', values: [...new Set(values)] };
  return kind && kind !== 'array' ? { kind: kinds.includes('integer') ? 'integer' : kind } : undefined;
}

/** `@Type(() => Date)` under a rule for strings makes a value that the rule then refuses. */
function castConflict(ruled: Settled, cast: unknown, rules: Rule[]): Unsettled | undefined {
  const rule = rules.find((candidate) => meaningOf(candidate)?.kind);
  if (!rule || ruled.kind !== 'string' || !/^(Date|Number|Boolean)$/.test(nameOf(cast))) return undefined;
  return {
    kind: 'unsettled',
    why: 'conflict',
    detail: `@Type(() => ${nameOf(cast)}) and ${decoratorOf(rule)}`,
  };
}
