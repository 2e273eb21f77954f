import 'reflect-metadata';
import type { Class } from '../../domain/class';

/** The compiler's word on a property's type. `emitted` is false under tsx and esbuild. */
export interface DesignType {
  readonly emitted: boolean;
  readonly type: unknown;
}

export function designTypeOf(owner: Class, property: string): DesignType {
  const prototype = owner.prototype as object;
  const type: unknown = Reflect.getMetadata('design:type', prototype, property);
  return { type, emitted: type !== undefined || Reflect.hasMetadata('design:type', prototype, property) };
}

export function setDesignType(owner: Class, property: string, type: unknown): void {
  Reflect.defineMetadata('design:type', type, owner.prototype as object, property);
}
