import 'reflect-metadata';

/** What tsc emits for a class of decorated fields: `{ field: [design type, ...decorators] }`. */
export function classOf(fields) {
  class Dto {}
  for (const [key, [type, ...decorators]] of Object.entries(fields)) {
    Reflect.decorate([...decorators, Reflect.metadata('design:type', type)], Dto.prototype, key, undefined);
  }
  return Dto;
}

/** What tsc emits for a decorated method. */
export function addMethod({ prototype }, name, value, parameterTypes, decorators) {
  const descriptor = { value, writable: true, configurable: true };
  const all = [...decorators, Reflect.metadata('design:paramtypes', parameterTypes)];
  Object.defineProperty(prototype, name, Reflect.decorate(all, prototype, name, descriptor));
}
