import { IsOptional, type ValidatorOptions } from 'class-validator';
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
    if (hints.has(name))
      problems.push(`${where}: two parameters are @Arg('${name}'). Give each its own name.`);
    else if (name in Object.prototype)
      problems.push(`${where}: @Arg('${name}') has a name that every object already has. Rename it.`);
    else {
      hints.set(name, { description, type });
      if (designType !== undefined) setDesignType(Arguments, name, designType);
      for (const rule of [...(optional ? [IsOptional()] : []), ...rules.toReversed()])
        rule(Arguments.prototype, name);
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
