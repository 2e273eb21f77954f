import { isProxy } from 'node:util/types';
import type { ModulesContainer } from '@nestjs/core';
import type { ToolSource } from '../catalog/build-catalog';
import { isToolClass } from '../catalog/is-tool-class';
import type { Class } from '../domain/class';
import { isPolicyClass } from '../gate/policy';
import type { InstanceWrapper } from './nest-parts';
import { classOf, dependenciesOf, labelOf, providedClass, tokenName, wrappersOf } from './providers';
import type { ToolgateOptions } from './toolgate-options';

export interface Selection {
  readonly tools: readonly ToolSource[];
  /** The provider of each tool class and of the policy class. A ready instance has one if the app provides it too. */
  readonly providers: ReadonlyMap<Class, InstanceWrapper>;
}

/** Finds the one provider behind each of a runner's classes. */
export function selectProviders(
  { tools: listed, policy }: Pick<ToolgateOptions, 'tools' | 'policy'>,
  modules: ModulesContainer,
  problems: string[],
): Selection {
  const all = [...modules.values()].flatMap(wrappersOf);
  const candidates = new Map<Class, InstanceWrapper[]>();
  const providers = new Map<Class, InstanceWrapper>();
  const others: ToolSource[] = [];

  const addTools = (wrappers: readonly InstanceWrapper[]): boolean => {
    let found = false;
    for (const wrapper of wrappers) {
      const target = toolClassOf(wrapper);
      if (target) candidates.set(target, [...(candidates.get(target) ?? []), wrapper]);
      found ||= target !== undefined;
    }
    return found;
  };

  if (!listed && !addTools(all.map(aliased))) {
    problems.push('No provider of the app has a @Tool method. Add the class to the `providers` of a module.');
  }
  for (const entry of listed ?? []) {
    // The catalog has words for an undefined entry, which a circular import leaves.
    if (typeof entry === 'object' || entry === undefined) {
      others.push(entry);
      if (!entry) continue;
      const target = classOf(entry);
      const holder = all.find((wrapper) => !wrapper.isAlias && wrapper.instance === entry);
      if (target && holder) providers.set(target, holder);
      continue;
    }
    const asModule = [...modules.values()].filter((module) => module.metatype === entry);
    const wrappers = asModule.length > 0 ? asModule.flatMap(wrappersOf).map(aliased) : lookUp(entry, all);
    if (addTools(wrappers)) continue;
    problems.push(
      wrappers.length === 0
        ? notProvided(entry, 'tools')
        : `${tokenName(entry)} is in \`tools\`, but provides no class with a @Tool method. A request-scoped or transient factory must have that class as its token.`,
    );
  }
  const tools = [...candidates.keys(), ...others];

  if (isPolicyClass(policy)) {
    const wrappers = lookUp(policy, all);
    if (wrappers.length === 0) problems.push(notProvided(policy, 'policy'));
    else candidates.set(policy, wrappers);
  }

  for (const [target, wrappers] of candidates) {
    const distinct = distinctProviders(target, wrappers);
    if (distinct[0]) providers.set(target, distinct[0]);
    if (distinct.length > 1) {
      problems.push(
        `${target.name} is provided more than once (${distinct.map(labelOf).join('; ')}), and each has its own dependencies. ` +
          'Provide it in one module and export it, or, for tools, name the one module or token in `tools`.',
      );
    }
  }
  return { tools, providers };
}

/** The token counts where the object tells nothing: a scoped factory, a mock, a proxy over an empty target. */
function toolClassOf(wrapper: InstanceWrapper): Class | undefined {
  return [providedClass(wrapper), wrapper.token].find(isToolClass);
}

function lookUp(token: unknown, all: readonly InstanceWrapper[]): InstanceWrapper[] {
  const byToken = all.filter((wrapper) => wrapper.token === token);
  return (byToken.length > 0 ? byToken : all.filter((wrapper) => providedClass(wrapper) === token)).map(
    aliased,
  );
}

/** The provider that an alias stands for, unless only the alias's token has the tools. */
function aliased(wrapper: InstanceWrapper): InstanceWrapper {
  const [next] = wrapper.isAlias ? dependenciesOf(wrapper) : [];
  const target = next ? aliased(next) : wrapper;
  return target !== wrapper && isToolClass(wrapper.token) && !toolClassOf(target) ? wrapper : target;
}

/**
 * Providers of one object count once, and a factory that wraps another of them stands for it.
 * One that derives a second instance under a token of its own, as `orders.asAdmin()` might, is no wrapper.
 */
function distinctProviders(target: Class, wrappers: readonly InstanceWrapper[]): InstanceWrapper[] {
  const byObject = new Map<unknown, InstanceWrapper>();
  for (const wrapper of wrappers) {
    const key = (wrapper.instance as unknown) ?? wrapper;
    // Nest registers a class's enhancers in the module that builds the class.
    if (!byObject.has(key) || !wrapper.isNotMetatype) byObject.set(key, wrapper);
  }
  const distinct = [...byObject.values()];
  const wraps = (outer: InstanceWrapper, inner: InstanceWrapper) =>
    outer !== inner &&
    outer.isNotMetatype &&
    (outer.token === target || isProxy(outer.instance)) &&
    dependenciesOf(outer).map(aliased).includes(inner);
  return distinct.filter((inner) => !distinct.some((outer) => wraps(outer, inner)));
}

function notProvided(token: unknown, option: string): string {
  return `${tokenName(token)} is given in \`${option}\`, but no module provides it. Add it to the \`providers\` of a module.`;
}
