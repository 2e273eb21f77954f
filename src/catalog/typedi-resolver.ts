import 'reflect-metadata';
import { Container, ContainerInstance, type Constructable, type ServiceMetadata } from 'typedi';
import type { Class } from '../domain/class';
import { messageOf, ToolConfigError } from '../domain/errors';
import type { Resolver } from './resolver';
import { unseenWrite } from './unseen-write';

/**
 * The default resolver: typedi's root container. A scoped container would rebuild every dependency for each caller,
 * so the caller travels in `ToolContext` instead.
 *
 * @example
 * const resolver: Resolver = { ...typediResolver(), around: ({ method }, next) => metrics.time(method, next) };
 */
export function typediResolver(): Resolver {
  return {
    resolve: (target) => Container.get(target as Constructable<object>),
    check(target) {
      const problem = Container.has(target as Constructable<object>)
        ? (wiringProblem(target, new Set()) ?? buildProblem(target))
        : 'typedi does not know it. Add @Service() to the class, or pass an instance of it, or pass your own "resolver".';
      if (problem) throw new ToolConfigError(`${target.name} can't be built: ${problem}`);
    },
  };
}

/** typedi has no public way to ask how a service will be made. */
function registrations(): ServiceMetadata[] {
  return (Container.of() as unknown as { services: ServiceMetadata[] }).services;
}

function registrationOf(target: Class): ServiceMetadata | undefined {
  return registrations().find(({ id }) => id === target);
}

function parameterTypes(target: object): (Class | undefined)[] | undefined {
  return Reflect.getMetadata('design:paramtypes', target);
}

function noMetadata({ name }: { name: string }): string {
  return (
    `${name} has no type metadata, so typedi passes its container in place of the constructor's dependencies. ` +
    'Compile with tsc or swc and "emitDecoratorMetadata": true. Under tsx or esbuild, which emit none, ' +
    `inject into properties with @Inject(() => Dependency), or register it ready made: Container.set(${name}, new ${name}(...)).`
  );
}

/** Finds what typedi would get wrong without a word, or report without naming who needs it. */
function wiringProblem(target: Class, path: Set<Class>): string | undefined {
  const service = registrationOf(target);
  // An unbuilt service holds a symbol as its value.
  if (!service?.type || service.factory || typeof service.value !== 'symbol') return undefined;
  const { type } = service;
  if (path.has(target))
    return `the constructor of ${type.name} depends on itself. Inject one side into a property with @Inject(() => Dependency).`;
  const types = parameterTypes(type);
  if (!types) return type.length > 0 ? noMetadata(type) : undefined;

  for (const [index, dependency] of types.entries()) {
    const injected = Container.handlers.some(
      (handler) => handler.index === index && [type, Object.getPrototypeOf(type)].includes(handler.object),
    );
    if (injected) continue;
    if (!dependency || ['Object', 'Function', 'String', 'Number', 'Boolean'].includes(dependency.name)) {
      if (index >= type.length) continue;
      return (
        `constructor parameter ${index + 1} of ${type.name} has no class at run time (an interface, a plain value, "import type" or a circular import). ` +
        'Import its class plainly, name it with @Inject(token), or give it a default value.'
      );
    }
    const problem = Container.has(dependency as Constructable<object>)
      ? wiringProblem(dependency, new Set(path).add(target))
      : `constructor parameter ${index + 1} of ${type.name} is of a class that typedi does not know (at run time, ${dependency.name}). ` +
        'Call Container.set(TheClass, instance) before the runner is made or, if the class is your own, add @Service() to it.';
    if (problem) return problem;
  }
  return undefined;
}

function buildProblem(target: Class): string | undefined {
  const service = registrationOf(target)!;
  const { value } = service;
  try {
    const instance = Container.get(target as Constructable<object>);
    const holder = containerHolder(instance, new Set());
    return holder ? noMetadata(holder.constructor) : unseenWrite(target, instance);
  } catch (error) {
    // typedi keeps an instance whose properties it failed to inject, and would hand it out next time.
    service.value = value;
    return messageOf(error);
  }
}

/** The missing metadata again, where it only shows afterwards: a service built earlier, an inherited constructor, a default value. */
function containerHolder(service: object, seen: Set<unknown>): object | undefined {
  seen.add(service);
  const fields: unknown[] = Object.values(Object.getOwnPropertyDescriptors(service)).map(
    ({ value }) => value,
  );
  if (fields.some((field) => field instanceof ContainerInstance) && !parameterTypes(service.constructor))
    return service;
  for (const field of fields) {
    if (typeof field !== 'object' || field === null || seen.has(field)) continue;
    const holder = registrations().some(({ value }) => value === field) && containerHolder(field, seen);
    if (holder) return holder;
  }
  return undefined;
}
