import { createAnthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs, streamText, tool, zodSchema } from 'ai';
import { MAX_TOKENS, VERSIONED_ENDPOINT } from '../work/endpoint.mjs';
import { MODEL } from '../work/tools.mjs';
import { ZOD_SCHEMAS } from '../work/zod-schemas.mjs';

// It would warn of each request on a thread.
globalThis.AI_SDK_LOG_WARNINGS = false;

export function create({ fetch, system, tools, stream, threads, cache }) {
  const params = {
    model: createAnthropic({ ...VERSIONED_ENDPOINT, fetch })(MODEL),
    maxOutputTokens: MAX_TOKENS,
    maxRetries: 0,
    instructions: system,
    stopWhen: stepCountIs(1000),
    telemetry: { isEnabled: false },
    tools: Object.fromEntries(
      tools.map(({ name, description, input, run }) => [
        name,
        // Wrapped, a schema is converted once and not for each request.
        tool({ description, inputSchema: zodSchema(ZOD_SCHEMAS[input]()), execute: (value) => run(value) }),
      ]),
    ),
    ...(threads && { prepareStep: onThread }),
    ...(cache && { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } }),
  };
  return async (prompt, onText) => {
    if (!stream) return (await generateText({ ...params, prompt })).text;
    const result = streamText({ ...params, prompt });
    for await (const text of result.textStream) onText(text);
    return result.text;
  };
}

function onThread({ steps }) {
  const previous = steps.at(-1)?.response;
  if (!previous) return { providerOptions: { anthropic: { thread: { type: 'create' } } } };
  return {
    messages: previous.messages.filter(({ role }) => role === 'tool'),
    providerOptions: { anthropic: { thread: { type: 'continue', previousMessageId: previous.id } } },
  };
}
