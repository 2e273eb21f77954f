import type { TypeHelpOptions, TypeMetadata } from 'class-transformer';
import type { Class } from '../../domain/class';
import type { ScalarKind } from './dto';

export type Container = 'array' | 'set' | 'map';

// By name, not identity: Swagger takes names too, and a test runner's sandbox has its own copy of each built-in class.
const SINGLES = new Map<string, ScalarKind | 'object'>([
  ['String', 'string'],
  ['Number', 'number'],
  ['Boolean', 'boolean'],
  ['Date', 'date'],
  ['BigInt', 'bigint'],
  ...(['string', 'number', 'integer', 'boolean', 'bigint', 'object'] as const).map(
    (name) => [name, name] as const,
  ),
]);
const CONTAINERS = new Map<string, Container>([
  ['Array', 'array'],
  ['array', 'array'],
  ['Set', 'set'],
  ['Map', 'map'],
]);
const SAYS_NOTHING = new Set(['Object', 'Function', 'Promise', 'Symbol']);

export const nameOf = (type: unknown): string =>
  typeof type === 'function' ? type.name : typeof type === 'string' ? type : '';

export const singleNamed = (type: unknown) => SINGLES.get(nameOf(type));
export const containerNamed = (type: unknown) => CONTAINERS.get(nameOf(type));

export function isAppClass(type: unknown): type is Class {
  if (typeof type !== 'function' || !type.prototype) return false;
  const { name } = type;
  return !SINGLES.has(name) && !CONTAINERS.has(name) && !SAYS_NOTHING.has(name);
}

/** What `@Type` names. A function that looks at the input has no one answer. */
export function classNamedBy({ typeFunction, reflectedType }: TypeMetadata): { type: unknown } | undefined {
  if (!typeFunction) return { type: reflectedType };
  const refuse = (): never => {
    throw new Error('The type depends on the input.');
  };
  try {
    return { type: typeFunction(new Proxy({} as TypeHelpOptions, { get: refuse })) };
  } catch {
    return undefined;
  }
}
