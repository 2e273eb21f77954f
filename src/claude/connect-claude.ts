import { askClaude, type Connection } from './ask-claude';
import type { Claude } from './claude';
import { checkedRequest, needsBeta, type RequestParams } from './request-params';
import { supportsThreads, takesTopLevelCacheMark, type ClaudeClient } from './sdk-client';

export type { ClaudeClient, RequestParams };

const THREADS_BETA = 'message-threads-2026-08-12';

export interface ClaudeOptions {
  readonly client: ClaudeClient;
  readonly model: string;
  readonly request?: RequestParams | undefined;
  readonly cache?: boolean | undefined;
  readonly threads?: boolean | undefined;
}

/** Checks the options that concern the API. The result is of use only if no problem was added. */
export function connectClaude(
  options: ClaudeOptions,
  toolNames: readonly string[],
  problems: string[],
): Claude {
  const { client, model, cache = true, threads = false } = options;
  if (typeof model !== 'string' || !/^\S+$/.test(model)) {
    problems.push("model must be a model's id with no spaces, such as 'claude-opus-5-6'.");
  }
  for (const [name, value] of Object.entries({ cache, threads })) {
    if (typeof value !== 'boolean') problems.push(`${name} must be true or false.`);
  }
  const request = checkedRequest(options.request, model, toolNames, problems);
  if (threads) request.betas = [...new Set([...(request.betas ?? []), THREADS_BETA])];
  const beta = needsBeta(request);
  if (request.betas?.length === 0) delete request.betas;

  const usable = typeof (beta ? client?.beta : client)?.messages?.create === 'function';
  if (!usable) {
    problems.push(
      `client has no ${beta ? 'beta.' : ''}messages.create(). Pass an instance from Anthropic's SDK, such as new Anthropic().`,
    );
  } else if (threads && !supportsThreads(client)) {
    problems.push(
      'threads is on, but this client has no threads: Bedrock and Vertex lack them. Remove the option.',
    );
  }

  const connection: Connection = {
    client,
    model,
    request,
    beta,
    threads,
    unthreadable: new WeakSet(),
    caching: {
      enabled: cache,
      topLevel: usable && takesTopLevelCacheMark(client),
      own: request.cache_control ?? undefined,
    },
  };
  return { ask: (turn) => askClaude(connection, turn) };
}
