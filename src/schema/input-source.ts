import type { Problem } from './check/problems';
import type { Node } from './json-schema/node';
import type { Layout } from './stored/layout';

export interface Converted {
  readonly value: unknown;
  readonly problems: readonly Problem[];
}

/** What a DTO and a Standard Schema each supply. The rest of an `InputSpec` follows from it in one way. */
export interface InputSource {
  readonly schema: Node;
  readonly layout: Layout;
  readonly undecorated: readonly string[];
  /** The part of the schema that must hold before any of the app's code sees the input. */
  structure(): Node;
  /** What the shape is a digest of. */
  outline(): unknown;
  /** Takes an input of the right structure, and may keep or change it. */
  convert(input: unknown): Converted | Promise<Converted>;
  /** What else is wrong with an input whose misfits have been blanked. Never throws. */
  furtherProblems(input: unknown): readonly Problem[];
  recheck(value: unknown): readonly Problem[] | Promise<readonly Problem[]>;
}

export function whenReady<T, U>(value: T | Promise<T>, next: (value: T) => U): U | Promise<U> {
  return typeof (value as Partial<Promise<T>>).then === 'function'
    ? Promise.resolve(value).then(next)
    : next(value as T);
}
