import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { messageOf, ToolConfigError } from '../../domain/errors';
import { isPropertyKey, KEY_RULE } from '../json-schema/adopt';
import { noRules, rulesOf } from '../libraries/class-validator';
import { designTypeOf } from '../libraries/design-type';
import { transformedProperties, transformsOf } from '../libraries/input-transforms';
import { swaggerPropertiesOf, type SwaggerProperty } from '../libraries/swagger';
import { lineageOf } from '../lineage';
import { argFixes, PROPERTY_FIXES } from './advice';
import type { Dto } from './dto';
import { presenceOf } from './presence';
import { reflectProperty, type Declaration } from './reflect-property';
import { passesBuiltIns } from './validate';

/** Set when the root class was generated from a method's `@Arg`s. */
export interface ArgsOrigin {
  readonly where: string;
  readonly hints: Map<string, SwaggerProperty>;
}

type Instance = Record<string, unknown>;

/** The root and every class that it reaches. Throws ToolConfigError with every problem in any of them. */
export function reflectDto(
  root: Class,
  validation: ValidatorOptions,
  args?: ArgsOrigin,
): { root: Dto; all: Map<Class, Dto> } {
  const all = new Map<Class, Dto>();
  const problems: string[] = [];

  function dtoOf(type: Class): Dto | undefined {
    if (all.has(type)) return all.get(type);
    const origin = type === root ? args : undefined;
    // An @Arg says for itself whether it is optional, and its rules hold whatever groups the app asks for.
    const options = origin
      ? { groups: validation.groups, strictGroups: validation.strictGroups, always: true }
      : validation;
    const rules = rulesOf(type, options);
    const hints = origin?.hints ?? swaggerPropertiesOf(type);
    const decorated = new Set([...rules.keys(), ...hints.keys(), ...transformedProperties(type)]);
    if (decorated.size === 0 && type !== root) return undefined;

    const dto: Dto = { type, properties: [], rules };
    all.set(type, dto);
    const [first, second] = [construct(type, problems), construct(type, problems)];
    const fields = Object.keys(first);
    if (decorated.size === 0 && fields.length > 0) {
      problems.push(
        `${type.name} has no decorated properties, so the model could not fill in ${fields.join(', ')}. Add a rule such as @IsString() to each.`,
      );
    }
    const transformsFor = transformsOf(type);
    for (const name of new Set([
      ...(origin?.hints.keys() ?? fields.filter((field) => decorated.has(field))),
      ...decorated,
    ])) {
      const complain = (problem: string): unknown =>
        problems.push(`${origin ? `${origin.where}: @Arg('${name}')` : `${type.name}.${name}`} ${problem}`);
      const transforms = transformsFor(name);
      const design = designTypeOf(type, name);
      const noted = transforms.note.designType ?? (transforms.type?.reflectedType as unknown);
      const member = memberOf(type, name);
      const declaration: Declaration = {
        name,
        rules: rules.get(name) ?? noRules(),
        transforms,
        hint: hints.get(name) ?? (isMadePartial(type, name) ? { required: false } : {}),
        design: design.emitted || noted === undefined ? design : { emitted: true, type: noted },
        initial: member ? [undefined, undefined] : [first[name], second[name]],
        fixes: origin ? argFixes(name) : PROPERTY_FIXES,
      };
      if (member && !member.set) continue;
      if (isWithheld(declaration, options)) {
        const canPass =
          presenceOf(name, declaration.rules, options).skipsMissing ||
          passesBuiltIns(first[name], declaration.rules);
        if (!canPass)
          complain(
            'is excluded from the input, yet its rules require it. Add @Expose() or @IsOptional(), or give it a default.',
          );
        continue;
      }
      if (!isPropertyKey(transforms.key))
        complain(
          `can't be sent as "${transforms.key}": ${KEY_RULE}. ${origin ? 'Rename it.' : "Add @Expose({ name: 'another_name' })."}`,
        );
      if (dto.properties.some(({ key }) => key === transforms.key))
        complain(
          `shares the name "${transforms.key}" with another property. Give each its own @Expose({ name }).`,
        );
      dto.properties.push(reflectProperty(declaration, { options, dtoOf, complain }));
    }
    return dto;
  }

  const dto = dtoOf(root);
  if (!dto || problems.length > 0) throw new ToolConfigError(problems);
  return { root: dto, all };
}

function construct(type: Class, problems: string[]): Instance {
  try {
    return new (type as new () => Instance)();
  } catch (error) {
    problems.push(
      `new ${type.name}() throws "${messageOf(error)}". A DTO is built with no arguments, so make its constructor's parameters optional.`,
    );
    return {};
  }
}

/** A method or accessor of that name. */
function memberOf(type: Class, name: string): PropertyDescriptor | undefined {
  return lineageOf(type).reduce<PropertyDescriptor | undefined>(
    (found, owner) => Object.getOwnPropertyDescriptor(owner.prototype, name) ?? found,
    undefined,
  );
}

/** Nest's PartialType marks only the properties that have rules as optional. */
function isMadePartial(type: Class, name: string): boolean {
  const owner = lineageOf(type).findLast((candidate, index, lineage) => {
    const parent = lineage[index - 1];
    return !parent || (designTypeOf(candidate, name).emitted && !designTypeOf(parent, name).emitted);
  });
  return owner !== undefined && owner.name.startsWith('Partial') && !designTypeOf(owner, name).emitted;
}

/** Whether the app has said, one way or another, that a caller does not set this property. */
function isWithheld({ rules, transforms, hint }: Declaration, options: ValidatorOptions): boolean {
  if (
    transforms.excluded ||
    rules.rules.some((rule) => rule.name === 'isEmpty' && !rule.condition && rules.conditions.length === 0)
  )
    return true;
  if (rules.listed) return false;
  return (
    hint.readOnly === true || (rules.dormant.length > 0 && (!rules.ungrouped || options.whitelist === true))
  );
}
