import Anthropic from '@anthropic-ai/sdk';
import { ENDPOINT } from './endpoint.mjs';

/** With a subclass, as each cloud's client is, toolgate leaves the request and the stream to the SDK. */
export function sdkClient(fetch, options, subclassed) {
  const Client = subclassed ? class extends Anthropic {} : Anthropic;
  return new Client({ ...ENDPOINT, fetch, maxRetries: 0, ...options });
}
