import { isDeepStrictEqual } from 'node:util';
import type { ValidatorOptions } from 'class-validator';
import { ToolConfigError } from '../domain/errors';
import { argsSource, type ArgDeclaration } from './dto/args-source';
import { dtoSource } from './dto/dto-source';
import { isAppClass } from './dto/named-types';
import type { InputSpec } from './input-spec';
import { specOf } from './spec-of';
import { isStandardSchema, standardSource } from './standard-source';

export type { ArgDeclaration } from './dto/args-source';
export type { StandardSchema } from './standard-source';

export interface InputOptions {
  readonly validation?: ValidatorOptions | undefined;
}

const bySource = new WeakMap<object, Map<string, InputSpec>>();
const byMethod = new Map<string, { readonly asked: unknown; readonly spec: InputSpec }>();

/** The input that a DTO class or a Standard Schema describes. Throws ToolConfigError, listing every problem. */
export function inputOf(source: unknown, { validation = {} }: InputOptions = {}): InputSpec {
  if (!isStandardSchema(source) && !isAppClass(source)) {
    const given = typeof source === 'function' ? source.name : source === null ? 'null' : typeof source;
    throw new ToolConfigError(
      `Expected a DTO class or a Standard Schema, such as zod's, but got ${given}. ` +
        'An interface, or a class brought in with "import type" or through a circular import, is not there at run time.',
    );
  }
  const specs = bySource.get(source) ?? new Map<string, InputSpec>();
  const key = JSON.stringify(validation);
  const spec =
    specs.get(key) ??
    specOf(isStandardSchema(source) ? standardSource(source) : dtoSource(source, { ...validation }));
  bySource.set(source, specs.set(key, spec));
  return spec;
}

/** The input that a method's `@Arg`s make up; `where` names the method. The checked value has each as a property. */
export function inputOfArgs(
  args: readonly ArgDeclaration[],
  where: string,
  { validation = {} }: InputOptions = {},
): InputSpec {
  // class-validator never forgets a class, so a runner built for each request must not generate new ones.
  const asked = [args.map((arg) => ({ ...arg })), JSON.stringify(validation)];
  const known = byMethod.get(where);
  if (known && isDeepStrictEqual(known.asked, asked)) return known.spec;
  const spec = specOf(argsSource(args, where, { ...validation }));
  byMethod.set(where, { asked, spec });
  return spec;
}
