import type { ApplicationConfig } from '@nestjs/core';
import type { InstanceWrapper } from './nest-parts';
import { classOf, providedClass, tokenName } from './providers';
import type { ToolMethod } from './tool-method';
import type { Guard } from './toolgate-options';

/**
 * The app's global guards. They are written for HTTP requests, so they don't run on tools unless asked to.
 * Which of them would have checked a tool's `@Roles()` can't be seen from outside, and is never guessed.
 */
export class GlobalGuards {
  constructor(
    private readonly config: ApplicationConfig,
    private readonly httpOnly: readonly Guard[],
  ) {}

  /** The app's own instance of a guard class, or its provider if that is scoped. */
  find(guard: Guard): { instance: object } | { wrapper: InstanceWrapper } | undefined {
    const instance = this.config.getGlobalGuards().find((global) => classOf(global) === guard);
    const wrapper = this.config.getGlobalRequestGuards().find((global) => providedClass(global) === guard);
    return instance ? { instance } : wrapper && { wrapper };
  }

  /** The names of those that neither run on a tool with these guards nor are declared HTTP-only. */
  undecided(running: readonly Guard[]): string[] {
    const decided = new Set<unknown>(
      [...running, ...this.httpOnly].flatMap((guard) => [guard, namedClassOf(guard)]),
    );
    decided.delete(undefined);
    const statics = this.config.getGlobalGuards().map((guard) => [namedClassOf(guard), guard]);
    const scoped = this.config
      .getGlobalRequestGuards()
      .map((wrapper) => [providedClass(wrapper), wrapper.inject?.[0]]);
    return [...statics, ...scoped]
      .filter((identities) => !identities.some((identity) => decided.has(identity)))
      .map(
        (identities) =>
          identities.find((identity) => typeof identity === 'function')?.name ?? 'an unnamed guard',
      );
  }
}

export function uncheckedMarks(
  tool: ToolMethod,
  marks: readonly unknown[],
  undecided: readonly string[],
): string {
  return (
    `${tool.label} has metadata (${marks.map(tokenName).join(', ')}) that no guard of its own was seen to read, ` +
    `and global guards don't run on tools: ${undecided.join(', ')}. ` +
    "In ToolgateModule's options, list each of them under `guards` if it must check tools, or else under `httpOnlyGuards`."
  );
}

/** Two plain objects or two classes have nothing in common that makes them one guard. */
function namedClassOf(guard: Guard): unknown {
  const target = typeof guard === 'function' ? undefined : classOf(guard);
  return target?.name === 'Object' ? undefined : target;
}

/** Adds to `found` the key of all metadata that `work` reads before it first waits. No other code can run meanwhile. */
export function notingMetadataReads<T>(found: Set<unknown>, work: () => T): T {
  const { getMetadata } = Reflect;
  Reflect.getMetadata = (key: unknown, target: object, property?: string | symbol) => {
    const value: unknown = getMetadata(key, target, property as string);
    if (value !== undefined) found.add(key);
    return value;
  };
  try {
    return work();
  } finally {
    Reflect.getMetadata = getMetadata;
  }
}
