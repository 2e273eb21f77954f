import { createAnthropic } from '@ai-sdk/anthropic';
import { Agent, Runner, setTracingDisabled, tool } from '@openai/agents';
import { aisdk } from '@openai/agents-extensions/ai-sdk';
import { MAX_TOKENS, VERSIONED_ENDPOINT } from '../work/endpoint.mjs';
import { MODEL } from '../work/tools.mjs';
import { ZOD_SCHEMAS } from '../work/zod-schemas.mjs';

setTracingDisabled(true);

/** Its documented way to Claude is the adapter for Vercel's providers. */
export function create({ fetch, system, tools, stream, cache }) {
  const caching = { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } };
  const agent = new Agent({
    name: 'purchasing',
    instructions: system,
    model: aisdk(createAnthropic({ ...VERSIONED_ENDPOINT, fetch })(MODEL)),
    modelSettings: { maxTokens: MAX_TOKENS, ...(cache && { providerData: caching }) },
    tools: tools.map(({ name, description, input, run }) =>
      tool({ name, description, parameters: ZOD_SCHEMAS[input](), execute: (value) => run(value) }),
    ),
  });
  const runner = new Runner({ tracingDisabled: true });
  return async (input, onText) => {
    const result = await runner.run(agent, input, { stream, maxTurns: 1000 });
    if (stream) {
      for await (const { data } of result.toStream())
        if (data?.type === 'output_text_delta') onText(data.delta);
      await result.completed;
    }
    return result.finalOutput;
  };
}
