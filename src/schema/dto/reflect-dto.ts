import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { messageOf, ToolConfigError } from '../../domain/errors';
import { isPropertyKey, KEY_RULE } from '../json-schema/adopt';
import { rulesOf } from '../libraries/class-validator';
import { swaggerPropertiesOf, type SwaggerProperty } from '../libraries/swagger';
import { argFixes, PROPERTY_FIXES } from './advice';
import { passesBuiltIns } from './apply-rule';
import { declarationsOf, isOnClass, isWithheld } from './declarations';
import type { Dto } from './dto';
import { presenceOf } from './presence';
import { reflectProperty } from './reflect-property';

/** Set when the root class was generated from a method's `@Arg`s. */
export interface ArgsOrigin {
  readonly where: string;
  readonly hints: ReadonlyMap<string, SwaggerProperty>;
}

export interface Reflected {
  readonly root: Dto;
  readonly all: ReadonlyMap<Class, Dto>;
  readonly undecorated: readonly string[];
}

type Instance = Record<string, unknown>;

/** The root and every class that it reaches. Throws ToolConfigError with every problem in any of them. */
export function reflectDto(rootType: Class, validation: ValidatorOptions, args?: ArgsOrigin): Reflected {
  const all = new Map<Class, Dto>();
  const problems: string[] = [];
  const undecorated: string[] = [];

  function dtoOf(type: Class, origin?: ArgsOrigin): Dto {
    const known = all.get(type);
    if (known) return known;
    // An @Arg says for itself whether it is optional, and its rules hold whatever groups the app asks for.
    const options = origin
      ? { groups: validation.groups, strictGroups: validation.strictGroups, always: true }
      : validation;
    const dto: Dto = { type, properties: [], preset: [], ownRules: [], rules: rulesOf(type, options) };
    all.set(type, dto);
    const declarations = declarationsOf(type, dto.rules, origin?.hints ?? swaggerPropertiesOf(type));
    const first = construct(type, problems);
    const second = construct(type, problems);
    const fields = Object.keys(first);
    const keys = new Set<string>();

    // From ES2022 on, an instance has every field, in the order of the source.
    const declared = [...declarations.keys()];
    for (const name of declared.every((key) => Object.hasOwn(first, key)) ? fields : declared) {
      const declaration = declarations.get(name);
      if (!declaration || declaration.computed) continue;
      if (!origin && !fields.includes(name) && isOnClass(declaration, declarations)) {
        dto.ownRules.push(...declaration.rules.rules);
        continue;
      }
      const subject = origin ? `${origin.where}: @Arg('${name}')` : `${type.name}.${name}`;
      const complain = (problem: string): unknown => problems.push(`${subject} ${problem}`);
      const { rules, transforms, accessor } = declaration;
      const initial = accessor ? ([undefined, undefined] as const) : ([first[name], second[name]] as const);
      if (isWithheld(declaration, options)) {
        if (!presenceOf(name, rules, options).skipsMissing && !passesBuiltIns(initial[0], rules)) {
          complain(
            'is excluded from the input, yet its rules require it. Add @Expose() or @IsOptional(), or give it a default.',
          );
        }
        continue;
      }
      const { key } = transforms;
      if (!isPropertyKey(key))
        complain(
          `can't be sent as "${key}": ${KEY_RULE}. ${origin ? 'Rename it.' : "Add @Expose({ name: 'another_name' })."}`,
        );
      if (keys.has(key))
        complain(`shares the name "${key}" with another property. Give each its own @Expose({ name }).`);
      keys.add(key);
      const fixes = origin ? argFixes(name) : PROPERTY_FIXES;
      dto.properties.push(reflectProperty(declaration, { initial, options, fixes, dtoOf, complain }));
    }

    const supplied = new Set(dto.properties.map(({ name }) => name));
    dto.preset.push(...fields.filter((name) => !supplied.has(name) && first[name] !== undefined));
    const unset = fields.filter((name) => !declarations.has(name) && first[name] === undefined);
    if (declarations.size === 0 && fields.length > 0 && (type === rootType || unset.length > 0)) {
      problems.push(
        `${type.name} has no decorated properties, so the model could not fill in ${fields.join(', ')}. Add a rule such as @IsString() to each.`,
      );
    }
    undecorated.push(...unset.map((name) => `${type.name}.${name}`));
    return dto;
  }

  const root = dtoOf(rootType, args);
  if (problems.length > 0) throw new ToolConfigError(problems);
  return { root, all, undecorated };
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
