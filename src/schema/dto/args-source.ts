import { IsEnum, IsOptional, type ValidatorOptions } from 'class-validator';
import { ToolConfigError } from '../../domain/errors';
import type { InputSource } from '../input-source';
import { setDesignType } from '../libraries/design-type';
import type { SwaggerProperty } from '../libraries/swagger';
import { dtoSource } from './dto-source';

/** One `@Arg` parameter. */
export interface ArgDeclaration {
  readonly name: string;
  readonly description?: string | undefined;
  readonly optional?: boolean | undefined;
  /** `String`, `Number`, `Boolean`, `Date`, `BigInt`, an enum or a DTO class; or one of those in brackets, for a list. */
  readonly type?: unknown;
  readonly designType?: unknown;
  readonly rules?: readonly PropertyDecorator[] | undefined;
}

/** Makes a DTO class of the parameters, so that they take the same path as any other input. */
export function argsSource(
  args: readonly ArgDeclaration[],
  where: string,
  options: ValidatorOptions,
): InputSource {
  class Arguments {}
  const hints = new Map<string, SwaggerProperty>();
  const problems: string[] = [];
  for (const { name, description, optional, type, designType, rules = [] } of args) {
    if (name in Object.prototype)
      problems.push(`${where}: @Arg('${name}') has a name that every object already has. Rename it.`);
    else {
      hints.set(name, { description, type });
      if (designType !== undefined) setDesignType(Arguments, name, designType);
      const [item] = [type].flat();
      if (typeof item === 'object' && item && !Array.isArray(item))
        IsEnum(item, { each: Array.isArray(type) || designType === Array })(Arguments.prototype, name);
      if (optional) IsOptional()(Arguments.prototype, name);
      for (const rule of rules.toReversed()) {
        // A decorator's factory would take the prototype for its options, and add no rule.
        const made = (rule as (prototype: object, property: string) => unknown)(Arguments.prototype, name);
        if (typeof made === 'function')
          problems.push(
            `${where}: @Arg('${name}') has the rule ${rule.name} uncalled. Write ${rule.name}().`,
          );
      }
    }
  }
  try {
    const source = dtoSource(Arguments, options, { where, hints });
    if (problems.length === 0) return source;
  } catch (error) {
    if (!(error instanceof ToolConfigError)) throw error;
    problems.push(...error.problems);
  }
  throw new ToolConfigError(problems);
}
