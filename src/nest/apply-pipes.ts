import type { ArgumentMetadata, PipeTransform, Type, ValidationError } from '@nestjs/common';
import { validate } from 'class-validator';
import type { Invocation } from '../catalog/resolver';
import { nest } from './nest-parts';

/** Passes the DTO, or each `@Arg`, through the pipes of its parameter, as the body of a request. */
export async function applyPipes(
  { input, parameters }: Invocation,
  pipesAt: (index: number) => Promise<readonly PipeTransform[]>,
): Promise<unknown> {
  let refined = input;
  for (const [index, parameter] of parameters.entries()) {
    if (parameter.kind === 'context') continue;
    const data = parameter.kind === 'arg' ? parameter.name : undefined;
    const before: unknown = data === undefined ? refined : Reflect.get(refined as object, data);
    let value = before;
    for (const pipe of await pipesAt(index)) {
      value = await applyPipe(pipe, value, {
        type: 'body',
        data,
        metatype: parameter.type as Type | undefined,
      });
    }
    if (data === undefined) refined = value;
    else if (value !== before) Reflect.set(refined as object, data, value);
  }
  return refined;
}

interface ValidationPipeInside {
  readonly validatorOptions: object;
  toValidate(metadata: ArgumentMetadata): boolean;
  exceptionFactory(errors: ValidationError[]): unknown;
}

/** The input is already transformed, so a ValidationPipe applies its rules and must not transform it again. */
async function applyPipe(pipe: PipeTransform, value: unknown, metadata: ArgumentMetadata): Promise<unknown> {
  const { ValidationPipe } = nest.common;
  if (!(pipe instanceof ValidationPipe)) return pipe.transform(value, metadata);

  const inside = pipe as unknown as ValidationPipeInside;
  if (typeof value === 'object' && value !== null && inside.toValidate(metadata)) {
    const errors = await validate(value, inside.validatorOptions);
    if (errors.length > 0) throw await inside.exceptionFactory(errors);
  }
  const hasOwnSteps = pipe.transform !== ValidationPipe.prototype.transform;
  return hasOwnSteps ? pipe.transform(value, { ...metadata, metatype: undefined }) : value;
}
