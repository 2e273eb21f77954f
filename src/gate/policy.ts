import type { Actor } from '../domain/actor';
import type { Class } from '../domain/class';
import type { ToolContext } from '../domain/tool-context';
import type { Verdict } from '../domain/verdict';

type MethodName<T> = {
  [Key in keyof T]: T[Key] extends (...args: never[]) => unknown ? Key : never;
}[keyof T] &
  string;

/** A method's DTO. Types do not show the names of `@Arg`s, so those are a record. */
type InputOf<Method> = Method extends (...args: infer Args) => unknown
  ? DtoOrRecord<Exclude<Args[number], ToolContext | undefined>>
  : never;
type DtoOrRecord<T> = [Extract<T, string | number | boolean | Date | readonly unknown[]>] extends [never]
  ? T
  : Readonly<Record<string, unknown>>;

/**
 * A write, as a policy sees it.
 *
 * @example
 * if (call.is(Billing, 'refund') && call.input.amount > 1000) return Verdict.deny('Over the limit.');
 */
export interface PolicyCall<Input = unknown> {
  readonly tool: string;
  /** A copy of the validated DTO; `@Arg`s are its properties. Changing it changes nothing. */
  readonly input: Input;
  readonly actor: Actor;
  readonly runId: string;
  /** Where outsiders' text has come into the run. */
  readonly untrustedSources: readonly string[];
  is<T, Method extends MethodName<T>>(
    toolClass: Class<T>,
    method: Method,
  ): this is PolicyCall<InputOf<T[Method]>>;
}

/**
 * A policy with dependencies. The class is resolved like a tool class.
 *
 * @example
 * @Service()
 * class RefundPolicy implements PolicyObject {
 *   decide(call: PolicyCall) { return Verdict.confirm(); }
 * }
 */
export interface PolicyObject {
  decide(call: PolicyCall): Verdict | Promise<Verdict>;
}

/**
 * Gives each write its verdict. It is asked again just before a write that has waited, so it should change nothing itself.
 *
 * @example
 * const policy: Policy = () => Verdict.escalate({ role: 'manager' });
 */
export type Policy = PolicyObject['decide'] | PolicyObject | Class<PolicyObject>;

export function isPolicyClass(policy: unknown): policy is Class<PolicyObject> {
  return (
    typeof policy === 'function' &&
    typeof (policy.prototype as Partial<PolicyObject> | undefined)?.decide === 'function'
  );
}
