import { Anthropic } from '@anthropic-ai/sdk';
import { isolatedClient } from './isolated-client';
import { loopbackServer, type LoopbackServer } from './loopback-server';
import { MessagesEndpoint } from './messages-endpoint';
import { Script } from './script';
import { STYLE_FIELDS, type ReplyStyle, type ScriptedStep, type StepFunction } from './step';
import { Transcript } from './transcript';
import type { ScriptedRequest } from './wire';

/**
 * Settings for every reply; a step's own come first.
 *
 * @example
 * const typing: ScriptedOptions = { chunkSize: 4, delayMs: 20 };
 */
export interface ScriptedOptions extends ReplyStyle {
  /** Plays the API's hidden limit: a request with more strict tools than this gets "The compiled grammar is too large". */
  grammarLimit?: number;
}

/**
 * A stand-in for the Messages API.
 *
 * @example
 * let claude: ScriptedClaude;
 * afterEach(() => claude.assertDone());
 */
export interface ScriptedClaude {
  /** A real SDK client that reaches only this script. It has a dummy key, never retries and ignores the environment. */
  readonly client: Anthropic;
  /** For a client of your own. */
  readonly fetch: typeof fetch;
  /** The bodies as they were sent, refused ones too. A function script keeps the latest 1,000, up to 32 MB. */
  readonly requests: readonly ScriptedRequest[];
  /** The sum over all replies so far. */
  readonly usage: Readonly<Transcript['usage']>;
  /** Serves the script on a free port of 127.0.0.1, for other processes. */
  listen(this: void): Promise<LoopbackServer>;
  /** Forgets every server-side thread, as the API does after a few minutes. */
  expireThreads(this: void): void;
  /** Throws if a step is unused, a request was unexpected or refused, or a script function threw. */
  assertDone(this: void): void;
}

/**
 * A Claude that does what a script says, and refuses the requests that the real API would refuse. The script is a
 * list with one step for each request, or one function that answers them all.
 *
 * @example
 * const claude = scriptedClaude([toolCall('get_order', { orderId: '4500012345' }), 'It has arrived.']);
 * const runner = new ToolRunner({ client: claude.client, model: 'claude-opus-5-6', tools: [Orders] });
 * await runner.run({ input: 'Has order 4500012345 arrived?' });
 * claude.assertDone();
 */
export function scriptedClaude(
  steps: readonly ScriptedStep[] | StepFunction,
  { grammarLimit = Infinity, ...style }: ScriptedOptions = {},
): ScriptedClaude {
  const script = new Script(steps, style);
  const stray = Object.keys(style).find((key) => !(STYLE_FIELDS as string[]).includes(key));
  if (stray) {
    throw new TypeError(
      `scriptedClaude has no option "${stray}". It has ${STYLE_FIELDS.join(', ')} and grammarLimit.`,
    );
  }
  const transcript = new Transcript(script);
  const endpoint = new MessagesEndpoint(script, transcript, grammarLimit);
  return {
    client: isolatedClient(Anthropic, endpoint.fetch),
    fetch: endpoint.fetch,
    requests: transcript.requests,
    usage: transcript.usage,
    listen: () => loopbackServer(endpoint.fetch),
    expireThreads: () => endpoint.threads.expire(),
    assertDone: () => transcript.assertDone(),
  };
}
