import type { Actor } from '../domain/actor';
import { ToolConfigError } from '../domain/errors';

// A real request and its user have fields that a tool call's lack, and undefined is no safe stand-in for them:
// `user.suspended` would pass a guard, and an ORM drops `where: { orgId: request.orgId }` and gives every tenant's rows.

const FIELD = /^([a-z]\w*|_id)$/;
// What promises, rxjs, serializers, loggers and test matchers look for on any object.
const PROBE = /^(then|to[A-Z]\w*|lift|subscribe|pipe|length|inspect|nodeType|tagName|asymmetricMatch)$/;
// A request has many fields that code does well without, so only those that say whose data this is count.
const OWNER =
  /^(current_?)?(tenant|org|organi[sz]ation|company|workspace|account|customer|team|user)(_?id)?$/i;

/** Reading any field that the actor lacks is an error. */
export function strictUser(actor: Actor): Actor {
  return strict(actor, 'request.user', (key) => key !== 'tenant' && FIELD.test(key) && !PROBE.test(key));
}

/** Reading a field that middleware would have set to the caller's tenant or account is an error. */
export function strictRequest<Request extends object>(request: Request): Request {
  return strict(request, 'request', (key) => OWNER.test(key));
}

function strict<T extends object>(object: T, label: string, matters: (key: string) => boolean): T {
  return new Proxy(object, {
    get(target, key): unknown {
      if (typeof key === 'symbol' || key in target || !matters(key)) return Reflect.get(target, key);
      throw new ToolConfigError(
        `${label}.${key} was read in a tool call, which has no HTTP request and knows only the actor's id, roles and tenant. ` +
          "Supply it with `toRequest` in ToolgateModule's options.",
      );
    },
  });
}
