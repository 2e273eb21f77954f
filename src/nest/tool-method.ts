import type { CanActivate, ExceptionFilter, NestInterceptor, PipeTransform } from '@nestjs/common';
import { lineage, markedMembers, type PlacedMark } from '../catalog/marked-members';
import type { Class } from '../domain/class';
import { nest } from './nest-parts';

export type Bound<T> = Class<T> | T;

/** What Nest's decorators say about one tool method and its class. */
export interface ToolMethod {
  readonly label: string;
  /** What Nest's consumers take the class from. */
  readonly host: object;
  /** What `context.getHandler()` gives. */
  readonly handler: (...args: unknown[]) => unknown;
  readonly guards: readonly Bound<CanActivate>[];
  readonly interceptors: readonly Bound<NestInterceptor>[];
  readonly pipes: readonly Bound<PipeTransform>[];
  readonly filters: readonly Bound<ExceptionFilter>[];
  readonly routeParameters: readonly RouteParameter[];
  /** The keys of the app's own metadata, such as that of `@Roles()`. */
  readonly marks: readonly unknown[];
}

export interface RouteParameter {
  readonly index: number;
  /** The model would choose it, yet the method expects it from the server, as with `@CurrentUser()`. */
  readonly trusted: boolean;
  readonly pipes: readonly Bound<PipeTransform>[];
}

// `@Body`, `@Query` and `@Param`.
const FROM_CALLER = /^[345]:/;
const NOT_A_MARK = /^(design:|swagger\/)/;

/** Reads the class and never the instance, whose method a proxy or a mock may have replaced. */
export function reflectToolMethods(target: Class): Map<string, ToolMethod> {
  const methods = [...markedMembers(target).keys()].filter((key) => typeof key === 'string');
  return new Map(methods.map((method) => [method, reflectToolMethod(target, method)]));
}

export function reflectToolMethod(target: Class, method: string): ToolMethod {
  const marks = markedMembers(target).get(method) ?? [];
  const { constants } = nest;
  const versions = versionsOf(target, method, marks);
  const handler = withInheritedMetadata(versions);
  const bound = <T>(key: string, sources: readonly object[] = [target, handler]) =>
    sources.flatMap((source) => (Reflect.getMetadata(key, source) ?? []) as Bound<T>[]);
  const routeArguments = (Reflect.getMetadata(constants.ROUTE_ARGS_METADATA, target, method) ?? {}) as Record<
    string,
    { index: number; pipes?: Bound<PipeTransform>[] }
  >;
  const nestsOwn: unknown[] = Object.values(constants);
  const keys: unknown[] = [
    ...Reflect.getMetadataKeys(target),
    ...Reflect.getMetadataKeys(handler),
    ...Reflect.getMetadataKeys(target.prototype as object, method),
  ];
  return {
    label: `${target.name}.${method}`,
    host: Object.create(target.prototype as object) as object,
    handler,
    guards: [...new Set(bound<CanActivate>(constants.GUARDS_METADATA, [target, ...versions.toReversed()]))],
    interceptors: bound(constants.INTERCEPTORS_METADATA),
    pipes: bound(constants.PIPES_METADATA),
    filters: bound(constants.EXCEPTION_FILTERS_METADATA),
    routeParameters: Object.entries(routeArguments).map(([key, { index, pipes = [] }]) => ({
      index,
      trusted:
        !FROM_CALLER.test(key) && !marks.some(({ kind, site }) => kind === 'ToolCtx' && site === index),
      pipes,
    })),
    marks: [...new Set(keys)].filter(
      (key) => !nestsOwn.includes(key) && !(typeof key === 'string' && NOT_A_MARK.test(key)),
    ),
  };
}

/** The method, then each one that it wraps or overrides. Nest marks the function itself, which both replace. */
function versionsOf(target: Class, method: string, marks: readonly PlacedMark[]): ToolMethod['handler'][] {
  const versions = lineage(target.prototype as object)
    .toReversed()
    .flatMap((owner) => [
      Reflect.getOwnPropertyDescriptor(owner, method),
      ...marks.filter((mark) => mark.owner === owner).map(({ site }) => site),
    ])
    .map((site): unknown => typeof site === 'object' && site.value);
  return [...new Set(versions)].filter((value) => typeof value === 'function') as ToolMethod['handler'][];
}

/** A wrapper or an override is still the tool, so it keeps `@Roles()` and the like unless it sets them itself. */
function withInheritedMetadata(versions: readonly ToolMethod['handler'][]): ToolMethod['handler'] {
  const [own = () => undefined] = versions;
  if (versions.length < 2) return own;
  const handler = new Proxy(own, {});
  for (const version of versions.toReversed()) {
    for (const key of Reflect.getOwnMetadataKeys(version)) {
      Reflect.defineMetadata(key, Reflect.getOwnMetadata(key, version), handler);
    }
  }
  return handler;
}
