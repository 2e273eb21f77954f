import type { Class } from '../domain/class';
import type { ToolContext } from '../domain/tool-context';

/** One parameter of a tool method: the whole DTO, one `@Arg`, or the context. */
export type Parameter =
  | { readonly kind: 'input'; readonly type?: unknown }
  | { readonly kind: 'arg'; readonly name: string; readonly type?: unknown }
  | { readonly kind: 'context' };

/**
 * One call, as a resolver's hooks see it.
 *
 * @example
 * const around = ({ method }: Invocation, next: () => unknown) => metrics.time(method, next);
 */
export interface Invocation {
  readonly toolClass: Class;
  readonly instance: object;
  readonly method: string;
  readonly parameters: readonly Parameter[];
  readonly write: boolean;
  /** The validated DTO. `@Arg`s are its properties. */
  readonly input: unknown;
  readonly context: ToolContext;
}

/**
 * Gets tool and policy classes from a container. Only `resolve` is required.
 *
 * @example
 * const resolver: Resolver = { resolve: (target) => container.get(target) };
 */
export interface Resolver {
  /** Called for each call. All hooks of one call get the same `context` object. */
  resolve(target: Class, context: ToolContext): object | Promise<object>;
  /** Called at start-up for each class. Throws if it can't be built. */
  check?(target: Class): void;
  /** Throws `ToolFailure` to deny a call. Runs before a read, and for a write each time before the policy is asked. */
  admit?(invocation: Invocation): void | Promise<void>;
  /** Gives the input to use instead, or throws `ToolFailure` if it is invalid. Runs once, before anyone is shown the input. */
  refine?(invocation: Invocation): unknown;
  /** Wraps the handler. For a write, `next` starts the handler once however often it is called. */
  around?(invocation: Invocation, next: () => unknown): unknown;
  /** True if `admit` enforces Nest's `@UseGuards`. Otherwise a guarded tool is a start-up error. */
  readonly enforcesGuards?: boolean;
}
