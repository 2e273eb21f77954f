import type { TypeHelpOptions, TypeMetadata } from 'class-transformer';
import type { Class } from '../../domain/class';
import type { Json } from '../../domain/json';
import type { PropertyRules, Rule } from '../libraries/class-validator';
import type { SwaggerProperty } from '../libraries/swagger';
import { enumValues, type Meaning } from './built-in-rules';
import { isDto } from './declarations';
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

export type DtoOf = (type: Class) => Dto;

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

export function settleType(clues: Clues, dtoOf: DtoOf): Settled {
  const hint = unwrapped(clues.hint);
  const container = containerOf(clues, hint);
  if (!container) return settleSingle(clues, hint, () => true, dtoOf);
  const misplaced = clues.rules.rules.find((rule) => {
    const { kind, values } = rule.meaning ?? {};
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
    itemHint.items ?? clues.rules.rules.some((rule) => rule.each && rule.meaning?.kind === 'array');
  const item = ofLists
    ? listOf(
        'array',
        settleSingle(itemClues, unwrapped(itemHint.items ?? itemHint), () => false, dtoOf),
      )
    : settleSingle(itemClues, itemHint, (rule) => rule.each, dtoOf);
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
  if (all.some((rule) => !rule.each && rule.meaning?.kind === 'array')) return 'array';
  const declared =
    lookUp(CONTAINERS, design) ?? lookUp(CONTAINERS, hint.type) ?? (hint.isArray ? 'array' : undefined);
  if (declared) return declared;
  // `each` is harmless on a single value, and often written there.
  const ruledSingle = rules.rules.some((rule) => !rule.each && (rule.meaning?.kind ?? rule.meaning?.values));
  if (ruledSingle || lookUp(NAMED, design) || isAppClass(design)) return undefined;
  const initialKind = lookUp(CONTAINERS, (initial as object | undefined)?.constructor);
  return initialKind ?? (rules.nested?.each || all.some((rule) => rule.each) ? 'array' : undefined);
}

function settleSingle(
  clues: Clues,
  hint: SwaggerProperty,
  concerns: (rule: Rule) => boolean,
  dtoOf: DtoOf,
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
      variants.set(name, dtoOf(value));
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

  const instanceOf = firm.map((rule) => rule.meaning?.instanceOf);
  const candidates = [
    named.type,
    ...instanceOf,
    documentedValues(hint),
    hint.type,
    clues.design,
    clues.initial?.constructor,
  ];
  const found = candidates.reduce<Settled | undefined>(
    (settled, candidate) => settled ?? typeNamed(candidate, dtoOf),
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

function typeNamed(type: unknown, dtoOf: DtoOf): Settled | undefined {
  // swc gives an imported enum's own object as the design type.
  if (typeof type === 'object' && type) return { kind: 'enum', values: enumValues(type) };
  if (!isAppClass(type)) {
    const kind = lookUp(NAMED, type);
    return kind && ({ kind } as ValueType);
  }
  return isDto(type)
    ? { kind: 'dto', dto: dtoOf(type) }
    : { kind: 'unsettled', why: 'bare-class', detail: type.name };
}

const decoratorOf = ({ name }: Rule): string => `@${name.charAt(0).toUpperCase()}${name.slice(1)}`;
const family = (kind: string): string => (kind === 'integer' ? 'number' : kind);

function typeFromRules(rules: Rule[]): Settled | undefined {
  let kind: Meaning['kind'];
  let values: readonly Json[] | undefined;
  let clash = false;
  for (const { meaning } of rules) {
    const listed = meaning?.values;
    if (listed) values = values?.filter((value) => listed.includes(value)) ?? listed;
    const next = meaning?.kind;
    if (!next || (next === 'object' && kind === 'date')) continue;
    clash ||= kind !== undefined && family(kind) !== family(next) && !(kind === 'object' && next === 'date');
    if (kind !== 'integer') kind = next;
  }
  values = values?.filter((value) => value !== null && (!kind || typeof value === family(kind)));
  if (clash || values?.length === 0) {
    const clashing = rules.filter(({ meaning }) => meaning?.kind ?? meaning?.values);
    return { kind: 'unsettled', why: 'conflict', detail: clashing.map(decoratorOf).join(' and ') };
  }
  if (values) return { kind: 'enum', values: [...new Set(values)] };
  return kind && kind !== 'array' ? { kind } : undefined;
}

/** `@Type(() => Date)` under a rule for strings makes a value that the rule then refuses. */
function castConflict(ruled: Settled, cast: unknown, rules: Rule[]): Unsettled | undefined {
  const rule = rules.find((candidate) => candidate.meaning?.kind);
  if (!rule || ruled.kind !== 'string' || !/^(Date|Number|Boolean)$/.test(nameOf(cast))) return undefined;
  return {
    kind: 'unsettled',
    why: 'conflict',
    detail: `@Type(() => ${nameOf(cast)}) and ${decoratorOf(rule)}`,
  };
}
