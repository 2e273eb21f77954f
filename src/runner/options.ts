import type { ValidatorOptions } from 'class-validator';
import type { StrictMode, ToolSource } from '../catalog/build-catalog';
import type { Resolver } from '../catalog/resolver';
import type { ClaudeClient, RequestParams } from '../claude/connect-claude';
import type { Approval } from '../domain/approval';
import type { ToolFailure } from '../domain/errors';
import type { Logger } from '../domain/logger';
import type { SystemPrompt } from '../domain/message';
import type { Policy } from '../gate/policy';
import type { Store } from '../store/store';

/**
 * Bounds on a run.
 *
 * @example
 * const limits: Partial<Limits> = { maxTurns: 10, maxTotalTokens: 200_000 };
 */
export interface Limits {
  /** Replies for each user message. Default 25. */
  readonly maxTurns: number;
  /** For a handler, and for a policy. Default 60,000. */
  readonly toolTimeoutMs: number;
  /** A longer result is cut, with a notice. Default 100,000. */
  readonly maxResultChars: number;
  /** Reads of one reply that run side by side. Default 8. */
  readonly readConcurrency: number;
  /** How long after its owner falls silent a run may be taken over. Default 30,000. */
  readonly leaseMs: number;
  /** No request is sent once the run has used this many tokens, cached ones included. Default none. */
  readonly maxTotalTokens: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxTurns: 25,
  toolTimeoutMs: 60_000,
  maxResultChars: 100_000,
  readConcurrency: 8,
  leaseMs: 30_000,
  maxTotalTokens: Infinity,
};

/**
 * What a `ToolRunner` is made of.
 *
 * @example
 * const options: ToolRunnerOptions = { client: new Anthropic(), model: 'claude-opus-5-6', tools: [Orders] };
 */
export interface ToolRunnerOptions {
  /** Your SDK client: Anthropic, Bedrock, Vertex or Foundry. */
  readonly client: ClaudeClient;
  readonly model: string;
  /** Classes, ready instances, and Anthropic's server tools. */
  readonly tools: readonly ToolSource[];
  /** Keeps runners that share a store apart. Required with `store`. */
  readonly name?: string;
  readonly system?: SystemPrompt;
  /** Required when a tool is a `@Write`. */
  readonly policy?: Policy;
  /** Required when a tool is a `@Write`. */
  readonly store?: Store;
  /** Default: typedi's root container. */
  readonly resolver?: Resolver;
  /** Other Messages API parameters, such as `max_tokens`. */
  readonly request?: RequestParams;
  readonly limits?: Partial<Limits>;
  /** `true` (default): as many strict tools as fit. `'require'`: all, or an error. `false`: none. */
  readonly strict?: StrictMode;
  /** Prompt caching. Default true. */
  readonly cache?: boolean;
  /** Keeps the conversation at Anthropic between requests. Default false. */
  readonly threads?: boolean;
  /** Your app's class-validator options, such as `groups`. */
  readonly validation?: ValidatorOptions;
  /** Turns your own exceptions into a `ToolFailure`. Map only those after which nothing has changed. */
  readonly mapError?: (error: unknown) => ToolFailure | undefined;
  /** Told of each approval once it is stored, at least once. A worker calls it again if it throws. */
  readonly onApproval?: (approval: Approval) => unknown;
  /** Default: the console. */
  readonly logger?: Logger;
}
