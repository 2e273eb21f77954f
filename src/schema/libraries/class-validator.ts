import { getMetadataStorage, ValidationTypes } from 'class-validator';
import type { ValidationArguments, ValidatorConstraintInterface, ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { meaningOf, type Meaning } from '../dto/built-in-rules';
import { lineageOf } from '../lineage';

const { ValidationUtils } = require('class-validator/cjs/validation/ValidationUtils') as {
  ValidationUtils: {
    replaceMessageSpecialTokens(message: Rule['message'], args: ValidationArguments): string | undefined;
  };
};

export type Condition = (object: object, value: unknown) => unknown;

/** One validating decorator on one property. */
export interface Rule {
  readonly name: string;
  /** Made by `registerDecorator` from an object, as every built-in is, rather than from a constraint class. */
  readonly inline: boolean;
  /** Undefined for the app's own rules. */
  readonly meaning: Meaning | undefined;
  readonly constraints: unknown[];
  readonly each: boolean;
  /** `@IsDefined`, which the options that skip missing values do not skip. */
  readonly evenIfMissing: boolean;
  readonly condition: Condition | undefined;
  readonly message: string | ((args: ValidationArguments) => string) | undefined;
  constraint(): ValidatorConstraintInterface;
}

export interface PropertyRules {
  /** What class-validator enforces under the given options. */
  readonly rules: Rule[];
  /** What a subclass replaced or a group switched off: still a clue to the type. */
  readonly dormant: Rule[];
  readonly conditions: Condition[];
  optional: boolean;
  nested: { readonly each: boolean } | undefined;
  /** Whether any decorator is in force, which is what class-validator's whitelist asks. */
  listed: boolean;
  /** Whether any decorator belongs to no group. */
  ungrouped: boolean;
}

type Metadata = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number] & {
  validateIf?: Condition;
};

export function noRules(): PropertyRules {
  return {
    rules: [],
    dormant: [],
    conditions: [],
    optional: false,
    nested: undefined,
    listed: false,
    ungrouped: false,
  };
}

const metadataByClass = (): ReadonlyMap<unknown, Metadata[]> =>
  (getMetadataStorage() as unknown as { validationMetadatas: Map<unknown, Metadata[]> }).validationMetadatas;

export const hasRules = (type: Class): boolean =>
  lineageOf(type).some((owner) => metadataByClass().has(owner));

/** Gives what `getTargetValidationMetadatas` does, without its scan of every registered class. */
export function rulesOf(type: Class, options: ValidatorOptions): Map<string, PropertyRules> {
  const validationMetadatas = metadataByClass();
  const slotOf = (metadata: Metadata): string => `${metadata.type} ${metadata.propertyName}`;
  let ownSlots: Set<string> | undefined;
  const isReplaced = (inherited: Metadata): boolean =>
    (ownSlots ??= new Set(
      validationMetadatas
        .get(type)
        ?.filter((own) => applies(own, options))
        .map(slotOf),
    )).has(slotOf(inherited));
  const properties = new Map<string, PropertyRules>();
  for (const owner of lineageOf(type)) {
    for (const metadata of validationMetadatas.get(owner) ?? []) {
      // A class decorator may register a rule with no property at all.
      const name = (metadata.propertyName as string | undefined) ?? '';
      const property = properties.get(name) ?? noRules();
      properties.set(name, property);
      property.ungrouped ||= !metadata.groups?.length;
      if (applies(metadata, options) && (owner === type || !isReplaced(metadata)))
        enforce(property, metadata);
      else property.dormant.push(...rulesIn(metadata));
    }
  }
  return properties;
}

function applies(metadata: Metadata, options: ValidatorOptions): boolean {
  const groups = metadata.groups ?? [];
  if (metadata.always ?? (groups.length === 0 && options.always)) return true;
  if (options.groups?.length) return groups.some((group) => options.groups?.includes(group));
  return !(options.strictGroups && groups.length > 0);
}

function enforce(property: PropertyRules, metadata: Metadata): void {
  property.listed = true;
  if (metadata.type === ValidationTypes.NESTED_VALIDATION) property.nested = { each: Boolean(metadata.each) };
  else if (metadata.type !== ValidationTypes.CONDITIONAL_VALIDATION)
    property.rules.push(...rulesIn(metadata));
  else if (metadata.name === 'isOptional') property.optional = true;
  else property.conditions.push(metadata.constraints[0] as Condition);
}

function rulesIn(metadata: Metadata): Rule[] {
  return getMetadataStorage()
    .getTargetValidatorConstraints(metadata.constraintCls)
    .map((registered) => {
      const inline = registered.target.name === 'CustomConstraint';
      const name = metadata.name ?? registered.name ?? 'custom';
      let instance: ValidatorConstraintInterface | undefined;
      // An inline constraint has no state or dependencies, and the default container finds instances by a linear search.
      const constraint = () =>
        inline
          ? (instance ??= new (registered.target as new () => ValidatorConstraintInterface)())
          : registered.instance;
      return {
        name,
        inline,
        meaning:
          inline && !isNamesake(name, metadata, constraint)
            ? meaningOf(name, metadata.constraints)
            : undefined,
        constraints: metadata.constraints,
        each: Boolean(metadata.each),
        evenIfMissing: metadata.type === ValidationTypes.IS_DEFINED,
        condition: metadata.validateIf,
        message: metadata.message,
        constraint,
      };
    });
}

/** Tells the app's rule from a built-in of the same name, where taking one for the other would change the value or its pattern. */
function isNamesake(name: string, { constraints }: Metadata, constraint: Rule['constraint']): boolean {
  if (name === 'matches') return (constraints as unknown[] | undefined)?.length !== 2;
  try {
    return name === 'isDate' && constraint().validate(new Date()) !== true;
  } catch {
    return true;
  }
}

/** The rule's own message, with `$property` and the like filled in. */
export function messageOfRule(rule: Rule, args: ValidationArguments): string {
  const message = rule.message || rule.constraint().defaultMessage?.(args) || '';
  return ValidationUtils.replaceMessageSpecialTokens(message, args) ?? '';
}
