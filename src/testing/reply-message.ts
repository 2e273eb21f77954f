import type { FullReply } from './step';
import { uniqueId } from './unique-id';
import type { ScriptedBlock, ScriptedRequest } from './wire';

export interface ReplyMessage {
  id: string;
  content: ScriptedBlock[];
  stop_reason: string | null;
  usage: Record<string, unknown>;
  [field: string]: unknown;
}

export function replyMessage(reply: FullReply, request: ScriptedRequest): ReplyMessage {
  const content: ScriptedBlock[] = reply.content.map((block) =>
    block.type === 'tool_use' ? { id: uniqueId('toolu'), ...block } : block,
  );
  if (reply.thinking !== false && content.length)
    content.unshift({ type: 'thinking', thinking: '', signature: uniqueId('sig') });
  const usual = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
  return {
    id: uniqueId('msg'),
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: reply.stopReason === undefined ? usual : reply.stopReason,
    stop_sequence: reply.stopSequence ?? null,
    stop_details: reply.stopDetails ?? null,
    container: reply.container ? { id: reply.container } : null,
    usage: { input_tokens: 10, output_tokens: 10, ...reply.usage },
  };
}
