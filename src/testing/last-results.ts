import { blocksOf, type WireMessage } from './wire';

/**
 * One tool result, as Claude received it.
 *
 * @example
 * const failed: ScriptedResult[] = lastResults(request).filter((result) => result.isError);
 */
export interface ScriptedResult<Json = unknown> {
  /** The id of the call that it answers. */
  id: string;
  tool: string;
  isError: boolean;
  /** Its text blocks, joined by line breaks. */
  text: string;
  /** `text` parsed, or undefined if it is not JSON. */
  json: Json;
}

/**
 * The tool results that answer Claude's latest reply; empty if that reply called nothing.
 *
 * @example
 * scriptedClaude([
 *   toolCall('erp_get_order', { orderId: '4500012345' }),
 *   (request) => `It is ${lastResults<{ status: string }>(request)[0]?.json.status}.`,
 * ]);
 */
export function lastResults<Json = unknown>(request: {
  messages: readonly WireMessage[];
}): ScriptedResult<Json>[] {
  const { messages } = request;
  const replyAt = messages.findLastIndex((message) => message.role === 'assistant');
  const calls = new Map(blocksOf(messages[replyAt]?.content).map((block) => [block.id, block.name]));
  return messages
    .slice(replyAt + 1)
    .flatMap((message) => blocksOf(message.content))
    .filter((block) => block.type === 'tool_result')
    .map((result) => {
      const text = blocksOf(result.content)
        .filter((block) => block.type === 'text')
        .map((block) => block.text as string)
        .join('\n');
      return {
        id: result.tool_use_id as string,
        tool: (calls.get(result.tool_use_id) ?? '') as string,
        isError: result.is_error === true,
        text,
        json: parsed(text) as Json,
      };
    });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
