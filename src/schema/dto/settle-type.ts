import type { TypeMetadata } from 'class-transformer';
import type { Class } from '../../domain/class';
import type { PropertyRules, Rule } from '../libraries/class-validator';
import type { SwaggerProperty } from '../libraries/swagger';
import type { Unsettled } from './advice';
import { isDto } from './declarations';
import type { Dto, ValueType } from './dto';
import { enumMembers } from './enum-members';
import { classNamedBy, containerNamed, isAppClass, nameOf, singleNamed, type Container } from './named-types';
import { castConflict, decoratorOf, ruledType } from './ruled-type';
import { documentedEnum, unwrapped } from './swagger-hints';

/** All that is known of a property's type, from the most trusted source to the least. */
export interface Clues {
  readonly rules: PropertyRules;
  readonly transformer: TypeMetadata | undefined;
  /** A `@Transform` stands between `@Type` and the rules. */
  readonly transformed: boolean;
  /** Swagger's options, or an `@Arg`'s `type`. */
  readonly hint: SwaggerProperty;
  readonly design: unknown;
  readonly initial: unknown;
}

type Settled = ValueType | Unsettled;

export type DtoOf = (type: Class) => Dto;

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
    : { ...hint, isArray: false, type: containerNamed(hint.type) ? undefined : hint.type };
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

function listOf(kind: Container, item: Settled): Settled {
  if (item.kind !== 'unsettled') return { kind, item };
  return item.why === 'unknown' ? { ...item, why: 'unknown-item' } : item;
}

function containerOf({ rules, design, initial }: Clues, hint: SwaggerProperty): Container | undefined {
  const all = [...rules.rules, ...rules.dormant];
  if (all.some((rule) => !rule.each && rule.meaning?.kind === 'array')) return 'array';
  const declared =
    containerNamed(design) ?? containerNamed(hint.type) ?? (hint.isArray ? 'array' : undefined);
  if (declared) return declared;
  // `each` is harmless on a single value, and often written there.
  const ruledSingle = rules.rules.some((rule) => !rule.each && (rule.meaning?.kind ?? rule.meaning?.values));
  if (ruledSingle || singleNamed(design) || isAppClass(design)) return undefined;
  const initialKind = containerNamed((initial as object | undefined)?.constructor);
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
  const ruled = ruledType(firm);
  const named = transformer ? classNamedBy(transformer) : { type: undefined };
  if (ruled?.kind === 'string' && !clues.transformed) return castConflict(named?.type, firm) ?? ruled;
  if (ruled && ruled.kind !== 'object') return ruled;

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
  // Swagger documents how a date travels, and the handler expects what is declared.
  const travelsAsText = singleNamed(hint.type) === 'string' && /^(Date|BigInt)$/.test(nameOf(clues.design));
  const candidates = [
    named.type,
    ...instanceOf,
    documentedEnum(hint),
    travelsAsText ? undefined : hint.type,
    clues.design,
    clues.initial?.constructor,
  ];
  const found = candidates.reduce<Settled | undefined>(
    (settled, candidate) => settled ?? typeNamed(candidate, dtoOf),
    undefined,
  );
  if (found?.kind === 'dto') return found;
  if (rules.nested) return found?.kind === 'unsettled' ? found : { kind: 'unsettled', why: 'no-class' };
  if (transformer?.typeFunction && nameOf(named.type) === 'Object')
    return ruled ?? found ?? { kind: 'object' };
  const weak = [...rules.rules, ...rules.dormant].filter(concerns).map((rule) => ruledType([rule]));
  return ruled ?? found ?? weak.find(Boolean) ?? { kind: 'unsettled', why: 'unknown' };
}

function typeNamed(type: unknown, dtoOf: DtoOf): Settled | undefined {
  // swc gives an imported enum's own object as the design type.
  if (typeof type === 'object' && type) return { kind: 'enum', ...enumMembers(type) };
  if (!isAppClass(type)) {
    const kind = singleNamed(type);
    return kind && { kind };
  }
  return isDto(type)
    ? { kind: 'dto', dto: dtoOf(type) }
    : { kind: 'unsettled', why: 'bare-class', detail: type.name };
}
