import type { IncomingMessage } from 'node:http';
import { isSamePerson, type Actor } from '../domain/actor';
import { messageOf } from '../domain/errors';
import { printable } from '../domain/printable';
import { actorOf } from '../runner/check-arguments';
import type { ToolRunner } from '../runner/tool-runner';
import type { InboxOptions } from './inbox-options';
import { Refusal } from './refusal';
import type { PersonView } from './views';

/** One request by a signed-in person, and what the app says about the people in its answer. */
export class Visit {
  readonly runner: ToolRunner;
  private readonly people = new Map<string, Promise<PersonView>>();

  private constructor(
    readonly actor: Actor,
    private readonly options: InboxOptions<never>,
  ) {
    this.runner = options.runner;
  }

  static async of<Request extends IncomingMessage>(
    request: Request,
    options: InboxOptions<Request>,
  ): Promise<Visit> {
    let actor: Actor | null | undefined;
    try {
      actor = await options.authenticate(request);
    } catch (error) {
      const { status, statusCode } = Object(error) as { status?: unknown; statusCode?: unknown };
      if ((status ?? statusCode) === 403) throw new Refusal(403, 'Your account has no access to this inbox.');
      if ((status ?? statusCode) !== 401) {
        throw new Error(
          `\`authenticate\` threw: ${messageOf(error)}. For a missing or expired token, return nothing, so that the page offers to sign in.`,
          { cause: error },
        );
      }
    }
    if (!actor) throw new Refusal(401, 'You are not signed in.', { signInUrl: options.signInUrl });
    return new Visit(actorOf(actor, 'authenticate(request)'), options);
  }

  /** Whose unknown outcomes this person may settle; nothing if they are no operator. */
  async operatorScope(): Promise<{ tenantOf?: Actor } | undefined> {
    const answer = await this.options.isOperator?.(this.actor);
    if (answer === 'all-tenants') return {};
    return answer === true ? { tenantOf: this.actor } : undefined;
  }

  person(actor: Actor): Promise<PersonView> {
    const key = JSON.stringify([actor.tenant, actor.id]);
    const person = this.people.get(key) ?? this.lookUp(actor);
    this.people.set(key, person);
    return person;
  }

  private async lookUp(actor: Actor): Promise<PersonView> {
    let name = actor.id;
    try {
      name = (await this.options.nameOf?.(actor)) || name;
    } catch (error) {
      // A directory that is down must not keep anyone from deciding.
      (this.options.logger ?? console).error('toolgate inbox: `nameOf` failed, so the id is shown', error);
    }
    return {
      id: actor.id,
      label: printable(name === actor.id ? name : `${name} (${actor.id})`),
      ...(actor.tenant !== undefined && { tenant: printable(actor.tenant) }),
      isYou: isSamePerson(actor, this.actor),
    };
  }
}
