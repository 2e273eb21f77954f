import type { ContextId } from '@nestjs/core';
import type { Class } from '../domain/class';
import { nest, type InstanceWrapper, type Module } from './nest-parts';

export function wrappersOf(module: Module): InstanceWrapper[] {
  return [...module.providers.values(), ...module.controllers.values()];
}

export function dependenciesOf(wrapper: InstanceWrapper): InstanceWrapper[] {
  const properties = wrapper.getPropertiesMetadata() ?? [];
  return [...(wrapper.getCtorMetadata() ?? []), ...properties.map((property) => property.wrapper)].filter(
    Boolean,
  );
}

export function tokenName(token: unknown): string {
  return typeof token === 'function' ? token.name : typeof token === 'string' ? `"${token}"` : String(token);
}

export function labelOf(wrapper: InstanceWrapper): string {
  return `${tokenName(wrapper.token)} in ${wrapper.host?.name}`;
}

export function isSingleton(wrapper: InstanceWrapper): boolean {
  return wrapper.isDependencyTreeStatic() && !wrapper.isTransient;
}

export function classOf(instance: unknown): Class | undefined {
  try {
    const found: unknown = instance ? Object.getPrototypeOf(instance)?.constructor : undefined;
    return typeof found === 'function' ? (found as Class) : undefined;
  } catch {
    // A proxy over a per-request object may refuse to be looked at outside a request.
    return undefined;
  }
}

/** Also sees through a proxy over an empty target, which may answer only during a call. */
export function classBehind(instance: object): Class | undefined {
  const own = classOf(instance);
  const found: unknown = own && own.name !== 'Object' ? own : instance.constructor;
  return typeof found === 'function' ? (found as Class) : undefined;
}

/** Undefined for a scoped factory, which has made nothing yet. */
export function providedClass(wrapper: InstanceWrapper): Class | undefined {
  return wrapper.isNotMetatype ? classOf(wrapper.instance) : (wrapper.metatype as Class);
}

export function instanceIn(wrapper: InstanceWrapper, contextId: ContextId): Promise<object> {
  const module = wrapper.host as Module;
  const collections = [module.providers, module.controllers, module.injectables];
  const collection =
    collections.find((candidate) => candidate.get(wrapper.token) === wrapper) ?? module.providers;
  return nest.injector.loadPerContext<object>({}, module, collection, contextId, wrapper);
}
