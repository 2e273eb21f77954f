import type { Actor } from '../domain/actor';
import { ToolConfigError } from '../domain/errors';

const FIELD = /^([a-z]\w*|_id)$/;
// What promises, rxjs, serializers, loggers and test matchers look for on any object.
const PROBE = /^(then|to[A-Z]\w*|lift|subscribe|pipe|length|inspect|nodeType|tagName|asymmetricMatch)$/;

/**
 * The actor as `request.user`. The app's own user has more fields, and undefined is no safe stand-in for them:
 * `user.suspended` would pass a guard, and an ORM drops `where: { orgId: user.orgId }` and gives every tenant's rows.
 */
export function requestUser(actor: Actor): Actor {
  return new Proxy(
    { ...actor, roles: [...(actor.roles ?? [])] },
    {
      get(user, key): unknown {
        if (typeof key === 'symbol' || key in user || key === 'tenant' || !FIELD.test(key) || PROBE.test(key))
          return Reflect.get(user, key);
        throw new ToolConfigError(
          `request.user.${key} was read in a tool call, whose user has only id, roles and tenant. ` +
            "In ToolgateModule's options, supply your own: toRequest: async (actor) => ({ user: await users.find(actor.id) }).",
        );
      },
    },
  );
}
