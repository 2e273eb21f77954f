import 'reflect-metadata';
import type { ArgOptions } from './arg';
import type { ToolOptions } from './tool';
import type { WriteOptions } from './write';

export type Mark =
  | { readonly kind: 'Tool'; readonly options: ToolOptions }
  | { readonly kind: 'Write'; readonly options: WriteOptions }
  | { readonly kind: 'Arg'; readonly name: string; readonly options: ArgOptions }
  | { readonly kind: 'ToolCtx' };

/** One use of a decorator, with what the language passed to it. Misuse is recorded too, for start-up to report. */
export type MemberMark = Mark & {
  readonly key: string | symbol | undefined;
  /** A method's descriptor, a parameter's index, or nothing for a property. */
  readonly site: PropertyDescriptor | number | undefined;
  readonly misuse?: 'standard' | 'uncalled';
};

// Marks are kept on the prototype, never on the function, which a wrapping decorator replaces.
// The key is a string so that two copies of this package see each other's marks.
const MARKS = 'toolgate:marks';

/** The marks made on this very prototype, class or (by a standard decorator) function. */
export function ownMarks(target: object): readonly MemberMark[] {
  return Reflect.getOwnMetadata(MARKS, target) ?? [];
}

function record(
  mark: Mark,
  [target, key, site]: ArrayLike<unknown> & Iterable<unknown>,
  uncalled: boolean,
): void {
  // A standard decorator gets the method and a context, and never learns the class.
  const standard = typeof key === 'object' && key !== null;
  if (target === undefined) return;
  const entry = {
    ...mark,
    key: standard ? (key as { name: string }).name : key,
    site: typeof site === 'object' ? { ...site } : site,
    misuse: standard ? 'standard' : uncalled ? 'uncalled' : undefined,
  };
  Reflect.defineMetadata(MARKS, [...ownMarks(target as object), entry], target as object);
}

export function marking(mark: Mark): (...site: unknown[]) => void {
  return (...site) => record(mark, site, false);
}

/** For a decorator of one argument: given more, it was written without its brackets, and would otherwise mark nothing. */
export function markingMethod(mark: Mark, factoryArguments: IArguments): MethodDecorator {
  if (factoryArguments.length > 1) record(mark, factoryArguments, true);
  return marking(mark);
}
