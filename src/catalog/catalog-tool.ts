import type { Class } from '../domain/class';
import type { ResultContent } from '../domain/message';
import type { InputSpec } from '../schema/input-spec';
import type { Parameter } from './resolver';

/** One `@Tool` method, reflected and checked. */
export interface CatalogTool {
  readonly name: string;
  readonly description: string;
  readonly toolClass: Class;
  /** Set when the tool came from a ready instance, which is never resolved. */
  readonly instance: object | undefined;
  readonly method: string;
  /** `Class.method`, for messages. */
  readonly where: string;
  readonly parameters: readonly Parameter[];
  readonly input: InputSpec;
  /** Changes with the tool's `version` and its input's shape, and with nothing else. */
  readonly shape: string;
  /** `summary` takes the validated DTO; `@Arg`s are its properties. */
  readonly write: { readonly summary?: (input: unknown) => string; readonly idempotent: boolean } | undefined;
  readonly roles: readonly string[] | undefined;
  readonly untrusted: boolean;
  readonly deferred: boolean;
  readonly timeoutMs: number | undefined;
  /** What the model sees of a return value: never empty, well formed, cut to size. Throws only what the value's own code throws. */
  encode(result: unknown, maxChars: number): ResultContent;
}
