import type { IncomingMessage } from 'node:http';
import type { Actor } from '../domain/actor';
import { ToolConfigError } from '../domain/errors';
import type { Logger } from '../domain/logger';
import type { ToolRunner } from '../runner/tool-runner';

type Awaitable<T> = T | Promise<T>;

/**
 * What `createInbox` takes. `Request` is your framework's request type.
 *
 * @example
 * const options: InboxOptions = { runner, authenticate: (request) => sessions.userOf(request) };
 */
export interface InboxOptions<Request extends IncomingMessage = IncomingMessage> {
  readonly runner: ToolRunner;
  /** Says who sent the request. For nobody, return nothing or throw an error whose `status` is 401 or 403. */
  readonly authenticate: (request: Request) => Awaitable<Actor | null | undefined>;
  /** Who may settle unknown outcomes: `true` for their own tenant's. By default, nobody. */
  readonly isOperator?: (actor: Actor) => Awaitable<boolean | 'all-tenants'>;
  /** The name to show beside a person's id. */
  readonly nameOf?: (actor: Actor) => Awaitable<string | null | undefined>;
  /** Where the page sends someone who is not signed in. */
  readonly signInUrl?: string;
  /** The path to answer under, for a server such as `node:http` that does not take it off `request.url`. */
  readonly basePath?: string;
  /** Hears of internal errors. By default, the console. */
  readonly logger?: Logger;
}

const KNOWN = ['runner', 'authenticate', 'isOperator', 'nameOf', 'signInUrl', 'basePath', 'logger'];

export function checkOptions(options: Partial<InboxOptions<never>> = {}): void {
  const problems = Object.keys(options)
    .filter((name) => !KNOWN.includes(name))
    .map((name) => `has no option \`${name}\`. It takes ${KNOWN.join(', ')}.`);
  if (typeof options.runner?.approvals !== 'function') {
    problems.push('needs `runner`, your ToolRunner. In Nest, pass `app.get(ToolRunner)`.');
  }
  if (typeof options.authenticate !== 'function') {
    problems.push(
      'needs `authenticate: (request) => actor`, which finds the signed-in person the way the rest of your app does.',
    );
  }
  for (const name of ['isOperator', 'nameOf'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'function') {
      problems.push(`takes a function of the actor as \`${name}\`.`);
    }
  }
  if (options.signInUrl !== undefined && !/^(\/|https?:\/\/)/.test(options.signInUrl)) {
    problems.push("takes a path such as '/login', or an http(s) URL, as `signInUrl`.");
  }
  if (options.basePath !== undefined && !/^\/[^?#]*$/.test(options.basePath)) {
    problems.push("takes a path such as '/inbox' as `basePath`.");
  }
  if (problems.length > 0) throw new ToolConfigError(problems.map((problem) => `createInbox ${problem}`));
}
