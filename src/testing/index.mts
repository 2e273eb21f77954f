// An ES module gets its own copy of the SDK, and a client of the other copy is no `Anthropic` to it.
import { Anthropic } from '@anthropic-ai/sdk';
import { isolatedClient } from './isolated-client.js';
import * as commonJs from './scripted-claude.js';

/**
 * A stand-in for the Messages API.
 *
 * @example
 * const client: Anthropic = claude.client;
 */
export interface ScriptedClaude extends Omit<commonJs.ScriptedClaude, 'client'> {
  /** A real SDK client that reaches only this script. */
  readonly client: Anthropic;
}

/**
 * A Claude that does what a script says, and refuses the requests that the real API would refuse.
 *
 * @example
 * const claude = scriptedClaude([toolCall('get_order', { orderId: '4500012345' }), 'It has arrived.']);
 */
export function scriptedClaude(...script: Parameters<typeof commonJs.scriptedClaude>): ScriptedClaude {
  const claude = commonJs.scriptedClaude(...script);
  return { ...claude, client: isolatedClient(Anthropic, claude.fetch) };
}

export { lastResults, storeContract, toolCall } from './index.js';
export type {
  ScriptedBlock,
  ScriptedOptions,
  ScriptedReply,
  ScriptedRequest,
  ScriptedResult,
  ScriptedStep,
} from './index.js';
