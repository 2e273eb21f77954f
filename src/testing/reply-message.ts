import type { InputUsage } from './prompt-cache';
import { replyContent } from './reply-content';
import type { FullReply } from './step';
import { tokensIn } from './tokens-in';
import { uniqueId } from './unique-id';
import type { ScriptedBlock, ScriptedRequest } from './wire';

export interface ReplyMessage {
  id: string;
  content: ScriptedBlock[];
  stop_reason: string | null;
  usage: InputUsage & { output_tokens: number };
  [field: string]: unknown;
}

const CONTAINER_LIFE_MS = 270_000;

/** The Message that the API would return for a step. */
export function replyMessage(reply: FullReply, request: ScriptedRequest, input: InputUsage): ReplyMessage {
  const content = replyContent(reply, request);
  const usualStop = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
  const usualDetails =
    reply.stopReason === 'refusal' ? { type: 'refusal', category: null, explanation: null } : null;
  return {
    id: uniqueId('msg'),
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: reply.stopReason === undefined ? usualStop : reply.stopReason,
    stop_sequence: reply.stopSequence ?? null,
    stop_details: reply.stopDetails ?? usualDetails,
    container: reply.container
      ? {
          id: reply.container,
          expires_at: new Date(Date.now() + CONTAINER_LIFE_MS).toISOString(),
          skills: null,
        }
      : null,
    usage: {
      ...input,
      output_tokens: content.reduce((sum, block) => sum + tokensIn(block), 0),
      ...reply.usage,
    },
  };
}
