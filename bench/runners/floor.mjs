import { z } from 'zod';
import { MAX_TOKENS } from '../work/endpoint.mjs';
import { sdkClient } from '../work/sdk-client.mjs';
import { MODEL } from '../work/tools.mjs';
import { ZOD_SCHEMAS } from '../work/zod-schemas.mjs';

/**
 * No product: the least that a streamed run on the SDK's client can do. It validates nothing, handles no error, serializes
 * everything once, and relies on each chunk being one event.
 */
export function create({ fetch, system, tools, threads }) {
  const client = sdkClient(fetch);
  const handlers = new Map(tools.map(({ name, run }) => [name, run]));
  const definitions = tools.map(({ name, description, input }) => ({
    name,
    description,
    input_schema: z.toJSONSchema(ZOD_SCHEMAS[input]()),
  }));
  const params = { model: MODEL, max_tokens: MAX_TOKENS, stream: true };
  const opening = (fields) => `${JSON.stringify({ ...params, ...fields }).slice(0, -1)},"messages":[`;
  const first = opening({ system, tools: definitions, ...(threads && { thread: { type: 'create' } }) });
  const headers = { 'content-type': 'application/json' };

  return async (question, onText) => {
    let body = first + JSON.stringify({ role: 'user', content: question });
    for (;;) {
      const request = client.messages.create({ ...params, messages: [] }, { body: `${body}]}`, headers });
      const { id, content } = await readReply(await request.asResponse(), onText);
      const calls = content.filter(({ type }) => type === 'tool_use');
      if (calls.length === 0) return content.at(-1).text;
      const results = await Promise.all(
        calls.map(async ({ id, name, input }) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: JSON.stringify(await handlers.get(name)(input)),
        })),
      );
      if (threads) body = opening({ thread: { type: 'continue', previous_message_id: id } });
      else body += `,${JSON.stringify({ role: 'assistant', content })},`;
      body += JSON.stringify({ role: 'user', content: results });
    }
  };
}

const decoder = new TextDecoder();

async function readReply({ body }, onText) {
  const reader = body.getReader();
  const reply = { id: '', content: [] };
  let json = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const text = decoder.decode(chunk.value);
    const event = JSON.parse(text.slice(text.indexOf('{')));
    if (event.type === 'message_start') reply.id = event.message.id;
    else if (event.type === 'content_block_start') reply.content.push(event.content_block);
    else if (event.delta?.type === 'input_json_delta') json += event.delta.partial_json;
    else if (event.delta?.type === 'text_delta') {
      reply.content[event.index].text += event.delta.text;
      onText(event.delta.text);
    } else if (event.type === 'content_block_stop' && json !== '') {
      reply.content[event.index].input = JSON.parse(json);
      json = '';
    }
  }
  return reply;
}
