import type { ClientOptions } from '@anthropic-ai/sdk';

type IsolatedOptions = Pick<
  ClientOptions,
  'apiKey' | 'baseURL' | 'webhookKey' | 'logLevel' | 'openTelemetry' | 'maxRetries' | 'fetch'
>;

/** A real SDK client that reaches only `send`. Every setting that the SDK would read from the environment is given. */
export function isolatedClient<Client>(
  Sdk: new (options: IsolatedOptions) => Client,
  send: typeof fetch,
): Client {
  const client = new Sdk({
    apiKey: 'scripted-claude',
    baseURL: 'http://scripted-claude.invalid',
    webhookKey: null,
    logLevel: 'warn',
    openTelemetry: {},
    maxRetries: 0,
    fetch: send,
  });
  // No option keeps ANTHROPIC_CUSTOM_HEADERS out: the constructor merges it into this field.
  (client as { _options: { defaultHeaders?: unknown } })._options.defaultHeaders = undefined;
  return client;
}
