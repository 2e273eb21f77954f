import type { MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { messageOf } from '../domain/errors';
import { wireCopy } from './well-formed';

const SAMPLING = 'the API no longer takes it. Remove it, and steer with `system` or `output_config.effort`';
const TYPED_ANSWER = 'pass a DTO as `output` to run(), which also checks the answer';

const REFUSED = {
  mcp_servers:
    'its tools would act without passing the policy. Call the MCP server from a @Tool method instead',
  tools: "list tool classes and server tools in the runner's `tools` option",
  messages: 'pass earlier messages as `input` to run()',
  model: "use the runner's `model` option",
  system: "use the runner's `system` option",
  stream: 'every request streams. Remove it, and pass `onEvent` to run() for the deltas',
  thread: "use the runner's `threads: true` option",
  output_format: TYPED_ANSWER,
  compaction: 'it would turn every request into a summary. Use `context_management` instead',
  fallback_credit_token: 'it is good for one request only. Use `fallbacks` instead',
  temperature: SAMPLING,
  top_p: SAMPLING,
  top_k: SAMPLING,
};

const STABLE = [
  'max_tokens',
  'cache_control',
  'container',
  'diagnostics',
  'inference_geo',
  'metadata',
  'output_config',
  'service_tier',
  'speed',
  'stop_sequences',
  'thinking',
  'tool_choice',
  'user_profile_id',
  'workspace_id',
];
const BETA = [
  'betas',
  'billing_policy',
  'context_management',
  'fallbacks',
  'resumption',
  'server_timeout_minutes',
];
const KNOWN = [...STABLE, ...BETA, ...Object.keys(REFUSED)];

// Also inside a cloud's model id, such as `us.anthropic.claude-opus-5-6-v1:0`.
const REFUSES_FORCING = /claude-(?:(?:opus|sonnet)-5-[56]|fable-5-[12]|mythos-5-1)(?!\d)/;

/** Room for thinking and a long answer, and within the output limit of every current model. */
const DEFAULT_MAX_TOKENS = 32_000;
const ANSWER_TOKENS = 8_000;

/**
 * Messages API parameters that go with every request.
 *
 * @example
 * const request: RequestParams = { max_tokens: 8000, output_config: { effort: 'low' } };
 */
export type RequestParams = Partial<Omit<MessageCreateParamsBase, keyof typeof REFUSED>>;

/** Checks the `request` option, and gives a copy of it with the defaults filled in. */
export function checkedRequest(
  given: RequestParams | undefined,
  model: string,
  toolNames: readonly string[],
  problems: string[],
): RequestParams {
  const request = copyOf(given ?? {}, problems);
  for (const key of Object.keys(request)) {
    const meant = KNOWN.find((known) => bare(known) === bare(key));
    if (meant && meant in REFUSED) {
      problems.push(`request.${key} can't be set: ${REFUSED[meant as keyof typeof REFUSED]}.`);
    } else if (meant && meant !== key) {
      problems.push(`request.${key} is spelled ${meant} in the Messages API. Rename it.`);
    } else if (!meant && !request.betas) {
      problems.push(
        `request.${key} is not a Messages parameter that toolgate knows. Check its spelling; to send a newer one, set request.betas too, if only to [].`,
      );
    }
  }
  if (request.output_config?.format)
    problems.push(`request.output_config.format can't be set: ${TYPED_ANSWER}.`);
  if (
    request.betas &&
    !(Array.isArray(request.betas) && request.betas.every((beta) => typeof beta === 'string'))
  ) {
    problems.push("request.betas must be a list of names, such as ['context-management-2025-06-27'].");
    delete request.betas;
  }

  const budget = request.thinking?.type === 'enabled' ? (request.thinking.budget_tokens ?? 0) : 0;
  const maxTokens = (request.max_tokens ??= Math.max(DEFAULT_MAX_TOKENS, budget + ANSWER_TOKENS));
  if (!Number.isInteger(maxTokens) || maxTokens < 1) {
    problems.push(`request.max_tokens must be a whole number above 0, not ${JSON.stringify(maxTokens)}.`);
  } else if (maxTokens <= budget) {
    problems.push(
      `request.max_tokens (${maxTokens}) includes thinking, so raise it above thinking.budget_tokens (${budget}).`,
    );
  }

  const problem = toolChoiceProblem(request, model, toolNames);
  if (problem) problems.push(`request.tool_choice ${problem}`);
  return request;
}

export function needsBeta(request: RequestParams): boolean {
  return BETA.some((key) => key in request);
}

function copyOf(given: RequestParams, problems: string[]): RequestParams {
  if (typeof given !== 'object' || Array.isArray(given)) {
    problems.push('request must be an object of Messages parameters, such as { max_tokens: 8000 }.');
    return {};
  }
  try {
    return wireCopy(given);
  } catch (error) {
    problems.push(`request can't be sent as JSON: ${messageOf(error)}.`);
    return {};
  }
}

function bare(key: string): string {
  return key.replace(/[_-]/g, '').toLowerCase();
}

function toolChoiceProblem(
  { tool_choice: choice, thinking }: RequestParams,
  model: string,
  toolNames: readonly string[],
): string | undefined {
  if (choice == null || choice.type === 'auto') return undefined;
  if (choice.type === 'none') {
    return 'disable_parallel_tool_use' in choice
      ? "of type 'none' takes no disable_parallel_tool_use. Remove it."
      : undefined;
  }
  if (choice.type !== 'any' && choice.type !== 'tool') {
    return "must be { type: 'auto' }, { type: 'any' }, { type: 'none' } or { type: 'tool', name }.";
  }
  const instead =
    "Use { type: 'auto' } and ask for the tool in `system`; for a typed answer, pass `output` to run().";
  if (REFUSES_FORCING.test(model)) return `forces a tool, which ${model} refuses. ${instead}`;
  if (thinking?.type === 'enabled')
    return `forces a tool, which the API refuses with a thinking budget. ${instead}`;
  if (toolNames.length === 0) return 'forces a tool, but the runner has none. Remove it, or add `tools`.';
  if (choice.type === 'tool' && !toolNames.includes(choice.name)) {
    return `names ${JSON.stringify(choice.name)}, which is not a tool. Use one of: ${toolNames.join(', ')}.`;
  }
  return undefined;
}
