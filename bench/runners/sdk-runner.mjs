import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import { MAX_TOKENS } from '../work/endpoint.mjs';
import { sdkClient } from '../work/sdk-client.mjs';
import { MODEL } from '../work/tools.mjs';
import { ZOD_SCHEMAS } from '../work/zod-schemas.mjs';

export function create({ fetch, system, tools, stream, threads, cache, eager }) {
  const client = sdkClient(fetch);
  const params = {
    model: MODEL,
    max_tokens: MAX_TOKENS,
    system,
    stream,
    tools: tools.map(({ name, description, input, run }) =>
      betaZodTool({
        name,
        description,
        inputSchema: ZOD_SCHEMAS[input](),
        run: async (value) => JSON.stringify(await run(value)),
      }),
    ),
    ...(!threads && { thread: false }),
    ...(cache && { cache_control: { type: 'ephemeral' } }),
    ...(eager && { runToolsEagerly: true }),
  };
  return async (content, onText) => {
    const runner = client.beta.messages.toolRunner({ ...params, messages: [{ role: 'user', content }] });
    if (stream) for await (const reply of runner) reply.on('text', onText);
    return (await runner.runUntilDone()).content.at(-1).text;
  };
}
