import Anthropic from '@anthropic-ai/sdk';
import { ENDPOINT } from './endpoint.mjs';

export function sdkClient(fetch, options) {
  return new Anthropic({ ...ENDPOINT, fetch, maxRetries: 0, ...options });
}
