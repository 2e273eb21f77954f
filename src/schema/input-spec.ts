import type { Field } from '../domain/call';
import type { Json } from '../domain/json';

export type Schema = { readonly [keyword: string]: Json };

/** Each problem names a field and says what it must be, in words meant for the model. */
export type Checked =
  | { readonly ok: true; readonly value: unknown }
  | { readonly ok: false; readonly problems: readonly string[] };

/** What a schema takes from a request's strict budget, or why it can't be strict. */
export type Strictness =
  | { readonly possible: true; readonly optional: number; readonly unions: number }
  | { readonly possible: false; readonly reason: string };

/** All that the rest of toolgate knows of one input type, whether it came from a DTO, `@Arg`s or a Standard Schema. */
export interface InputSpec {
  /** Says all that validation enforces. */
  readonly schema: Schema;
  /** The schema as sent, strict or not. Where strict mode is possible, it holds only what that accepts. */
  readonly wire: Schema;
  readonly strictness: Strictness;
  /** The schema without its rules, and so with only the descriptions that the app wrote. */
  structure(): Schema;
  /** Such as `OrderDto.note`: fields with no decorator and no value, which may be the app's to set, or an oversight. */
  readonly undecorated: readonly string[];
  /** A digest of the input's structure and rules that ignores descriptions, defaults, class names and property order. */
  readonly shape: string;
  /**
   * Turns the model's JSON into the handler's value. `raw` is never changed, and the value shares no object with it.
   * Returns a promise only where a rule is asynchronous. Throws only what the app's own validators and transforms throw.
   */
  check(raw: unknown): Checked | Promise<Checked>;
  /** Applies the rules, and no default or transform, to a restored value. Gives its problems. */
  recheck(value: unknown): readonly string[] | Promise<readonly string[]>;
  /** The stored form of a checked value. Throws, naming the field, when `restore` could not give it back exactly. */
  store(value: unknown): Json;
  /** A fresh copy of the stored value, with its classes, and with no default or transform applied again. */
  restore(stored: Json): unknown;
  /** Every value that `restore` gives, for people to read. */
  show(stored: Json): { readonly input: Json; readonly fields: readonly Field[] };
  /** False when no input that fits `earlierWire` could pass `check`. */
  canBeExpressedBy(earlierWire: Schema): boolean;
}
