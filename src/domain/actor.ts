/**
 * A person, as your app has authenticated them. Only these three fields are kept.
 *
 * @example
 * const actor: Actor = { id: 'u2', roles: ['manager'], tenant: 'acme' };
 */
export interface Actor {
  readonly id: string;
  readonly roles?: readonly string[] | undefined;
  readonly tenant?: string | undefined;
}

/** Stands in when a runner without a store is called without an actor. No real actor has an empty id. */
export const NOBODY: Actor = Object.freeze({ id: '' });

export function isSamePerson(a: Actor, b: Actor): boolean {
  return a.id === b.id && a.tenant === b.tenant;
}

export function hasAnyRole(actor: Actor, roles: readonly string[]): boolean {
  return roles.some((role) => actor.roles?.includes(role));
}
