import { ChatAnthropic } from '@langchain/anthropic';
import { anthropicPromptCachingMiddleware, createAgent, tool } from 'langchain';
import { ENDPOINT, MAX_TOKENS } from '../work/endpoint.mjs';
import { MODEL } from '../work/tools.mjs';
import { ZOD_SCHEMAS } from '../work/zod-schemas.mjs';

const recursionLimit = 3000;

export function create(settings) {
  const middleware = settings.cache ? [anthropicPromptCachingMiddleware({ minMessagesToCache: 1 })] : [];
  const agent = agentOf(settings, { middleware });
  return async (content, onText) => {
    const input = { messages: [{ role: 'user', content }] };
    if (!settings.stream) return (await agent.invoke(input, { recursionLimit })).messages.at(-1).text;
    let answer = '';
    for await (const [message] of await agent.stream(input, { recursionLimit, streamMode: 'messages' })) {
      if (message.type !== 'ai') answer = '';
      else {
        const { text } = message;
        answer += text;
        onText(text);
      }
    }
    return answer;
  };
}

export function agentOf({ fetch, system, tools }, options) {
  return createAgent({
    model: new ChatAnthropic({
      model: MODEL,
      maxTokens: MAX_TOKENS,
      maxRetries: 0,
      apiKey: ENDPOINT.apiKey,
      anthropicApiUrl: ENDPOINT.baseURL,
      clientOptions: { fetch },
    }),
    systemPrompt: system,
    tools: tools.map(({ name, description, input, run }) =>
      tool((value) => run(value), { name, description, schema: ZOD_SCHEMAS[input]() }),
    ),
    ...options,
  });
}
