import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { hasRules, noRules, type PropertyRules } from '../libraries/class-validator';
import { designTypeOf, type DesignType } from '../libraries/design-type';
import { transformedProperties, transformsOf, type PropertyTransforms } from '../libraries/input-transforms';
import { swaggerPropertiesOf, type SwaggerProperty } from '../libraries/swagger';
import { lineageOf } from '../lineage';

/** What each library recorded of one property. */
export interface Declaration {
  readonly name: string;
  readonly rules: PropertyRules;
  readonly transforms: PropertyTransforms;
  readonly hint: SwaggerProperty;
  readonly design: DesignType;
  /** A method, or a getter with no setter. */
  readonly computed: boolean;
  readonly accessor: boolean;
}

/** False for a class with no decorated property, such as a decimal or an id. */
export function isDto(type: Class): boolean {
  return hasRules(type) || transformedProperties(type).length > 0 || swaggerPropertiesOf(type).size > 0;
}

/** Every property that has a decorator of any kind. */
export function declarationsOf(
  type: Class,
  rules: ReadonlyMap<string, PropertyRules>,
  hints: ReadonlyMap<string, SwaggerProperty>,
): Map<string, Declaration> {
  const lineage = lineageOf(type);
  const base = lineage[0] ?? type;
  const prototypes = lineage.map(({ prototype }) => prototype as object);
  // Nest's PartialType marks only the properties that have rules as optional.
  const madePartial = new Set(
    base !== type && base.name.startsWith('Partial') ? transformedProperties(base) : [],
  );
  const transformed = transformedProperties(type);
  const transformsFor = transformsOf(type, new Set(transformed));
  const declarations = new Map<string, Declaration>();
  // Each kind of metadata is in the order of the source, so the fullest leads.
  for (const name of new Set([
    ...(rules.size > hints.size ? rules : hints).keys(),
    ...hints.keys(),
    ...rules.keys(),
    ...transformed,
  ])) {
    const transforms = transformsFor(name);
    const design = designTypeOf(type, name);
    // A mapped type copies the design type only along with a rule.
    const noted: unknown = transforms.note.designType ?? transforms.type?.reflectedType;
    const owner = prototypes.findLast((prototype) => Object.hasOwn(prototype, name));
    const member = owner && Object.getOwnPropertyDescriptor(owner, name);
    declarations.set(name, {
      name,
      rules: rules.get(name) ?? noRules(),
      transforms,
      hint: madePartial.has(name) ? { ...hints.get(name), required: false } : (hints.get(name) ?? {}),
      design: design.emitted || noted === undefined ? design : { emitted: true, type: noted },
      computed: member !== undefined && !member.set,
      accessor: member !== undefined,
    });
  }
  return declarations;
}

/** Whether the app has said, one way or another, that a caller does not set this property. */
export function isWithheld({ rules, transforms, hint }: Declaration, options: ValidatorOptions): boolean {
  const mustBeEmpty =
    rules.conditions.length === 0 &&
    rules.rules.some(({ name, each, condition }) => name === 'isEmpty' && !each && !condition);
  if (transforms.excluded || mustBeEmpty) return true;
  if (rules.listed) return false;
  const forOtherGroups = rules.dormant.length > 0 && !rules.ungrouped;
  const noted = (transforms.note.description ?? transforms.note.schema) !== undefined;
  return forOtherGroups || hint.readOnly === true || (options.whitelist === true && !noted);
}

/** A class decorator registers its rule under no name, or under a made-up one, such as `__class__`, that the compiler has recorded no type for. */
export function isOnClass(
  { name, rules, design }: Declaration,
  all: ReadonlyMap<string, Declaration>,
): boolean {
  if (name === '') return true;
  if (design.emitted || rules.rules.length === 0 || rules.rules.some((rule) => rule.meaning)) return false;
  return name.startsWith('_') && [...all.values()].some((other) => other.design.emitted);
}
