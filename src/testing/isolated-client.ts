import { Anthropic } from '@anthropic-ai/sdk';

/** A real SDK client that reaches only `send`. Every setting that the SDK would read from the environment is given. */
export function isolatedClient(send: typeof fetch): Anthropic {
  const client = new Anthropic({
    apiKey: 'scripted-claude',
    baseURL: 'http://scripted-claude.invalid',
    webhookKey: null,
    logLevel: 'warn',
    openTelemetry: {},
    maxRetries: 0,
    fetch: send,
  });
  // No option keeps ANTHROPIC_CUSTOM_HEADERS out: the constructor merges it into this field.
  (client as unknown as { _options: { defaultHeaders?: unknown } })._options.defaultHeaders = undefined;
  return client;
}
