import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { ENDPOINTS, type Endpoint } from './endpoints';
import { checkOptions, type InboxOptions } from './inbox-options';
import { loadPage } from './load-page';
import { readBody } from './read-body';
import { Refusal } from './refusal';
import { isCrossSite } from './is-cross-site';
import { respond, respondJson } from './respond';
import { Visit } from './visit';

/**
 * Fits `app.use(path, handler)` in Express and Nest, and `http.createServer(handler)`.
 *
 * @example
 * const inbox: InboxHandler = createInbox({ runner, authenticate });
 */
export type InboxHandler<Request extends IncomingMessage = IncomingMessage> = (
  request: Request,
  response: ServerResponse,
  next?: () => void,
) => void;

/**
 * Serves the page on which people approve and reject writes, and the JSON API behind it.
 *
 * @example
 * app.use('/inbox', createInbox({ runner, authenticate: (request) => sessions.userOf(request) }));
 */
export function createInbox<Request extends IncomingMessage = IncomingMessage>(
  options: InboxOptions<Request>,
): InboxHandler<Request> {
  checkOptions(options);
  const base = options.basePath?.replace(/\/$/, '') ?? '';
  const page = loadPage();

  async function answer(endpoint: Endpoint, request: Request, query: string): Promise<object> {
    if (isCrossSite(request)) throw new Refusal(403, 'The inbox does not answer requests from other sites.');
    const visit = await Visit.of(request, options);
    if (endpoint.method === 'GET') {
      return endpoint.answer(visit, Object.fromEntries(new URLSearchParams(query)));
    }
    const body = await readBody(request);
    if (body.as !== undefined && body.as !== visit.actor.id) {
      throw new Refusal(409, 'Someone else has signed in since this page was opened. Nothing was recorded.');
    }
    return endpoint.answer(visit, body);
  }

  function refusalFor(error: unknown, path: string): Refusal {
    if (error instanceof Refusal) return error;
    const reference = randomUUID().slice(0, 8);
    (options.logger ?? console).error(`toolgate inbox: ${path} failed (reference ${reference})`, error);
    return new Refusal(500, `Something went wrong on the server (reference ${reference}).`);
  }

  return (request, response, next) => {
    const [, fullPath = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(request.url ?? '') ?? [];
    const path = fullPath.startsWith(base) ? fullPath.slice(base.length) || '/' : '';
    const endpoint = ENDPOINTS.get(path);
    const file = page.get(path);
    const method = endpoint?.method ?? 'GET';

    if (!endpoint && !file) {
      if (next) next();
      else
        respondJson(response, 404, {
          error: `There is nothing at this address. The inbox is at ${base}/, which \`basePath\` sets.`,
        });
    } else if (method !== (request.method === 'HEAD' ? 'GET' : request.method)) {
      response.setHeader('allow', method === 'GET' ? 'GET, HEAD' : method);
      respondJson(response, 405, { error: `This address takes ${method}.` });
    } else if (file) {
      respond(response, 200, file.type, file.content(request));
    } else if (endpoint) {
      answer(endpoint, request, query).then(
        (body) => respondJson(response, 200, body),
        (error: unknown) => {
          const { status, message, details } = refusalFor(error, path);
          respondJson(response, status, { error: message, ...details });
        },
      );
    }
  };
}
