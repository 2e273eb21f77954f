import type { Class } from '../domain/class';

/** A class and those it extends, the most basic first. */
export function lineageOf(type: Class): Class[] {
  const parent = Object.getPrototypeOf(type) as Class | null;
  return parent?.prototype ? [...lineageOf(parent), type] : [type];
}
