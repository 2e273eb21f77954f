import type { ContextId } from '@nestjs/core';
import type { Type } from '@nestjs/common';
import type { Class } from '../domain/class';
import { nest, type InstanceWrapper, type Module } from './nest-parts';
import { instanceIn, isSingleton } from './providers';

export type EnhancerKind = 'guard' | 'interceptor' | 'pipe' | 'filter';

const added = new WeakMap<InstanceWrapper, Promise<void>>();

/**
 * The provider of an enhancer class in a module. Nest registers only the enhancers of classes that it builds itself,
 * and skips the rest in silence, so those of a factory's or a ready instance's class are registered here.
 */
export async function enhancerProvider(
  target: Class,
  kind: EnhancerKind,
  module: Module,
): Promise<InstanceWrapper> {
  let wrapper = module.injectables.get(target);
  if (!wrapper) {
    wrapper = module.addInjectable(target as Type, kind) as InstanceWrapper;
    nest.injector.loadPrototype(wrapper, module.injectables);
    added.set(wrapper, nest.injector.loadInjectable(wrapper, module));
  }
  await added.get(wrapper);
  return wrapper;
}

export async function enhancerInstance<T>(wrapper: InstanceWrapper, contextId: ContextId): Promise<T> {
  return (isSingleton(wrapper) ? wrapper.instance : await instanceIn(wrapper, contextId)) as T;
}
