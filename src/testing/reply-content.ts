import { Binding, callDigest, withSignature } from './signature';
import type { FullReply } from './step';
import { uniqueId } from './unique-id';
import {
  blocksOf,
  isServerCall,
  isServerResult,
  isThinking,
  type ScriptedBlock,
  type ScriptedRequest,
} from './wire';

/** A step's blocks with what only the API can add: the opening thought, ids and signatures. */
export function replyContent(reply: FullReply, request: ScriptedRequest): ScriptedBlock[] {
  // Through JSON, so that what is signed is what the client will receive.
  const content = withIds(JSON.parse(JSON.stringify(reply.content)) as ScriptedBlock[]);
  const { thinking = request.thinking?.type === 'disabled' ? false : '' } = reply;
  const [first] = content;
  if (thinking !== false && !(first && (isThinking(first) || first.type === 'compaction'))) {
    content.unshift({ type: 'thinking', thinking });
  }
  const paused = reply.stopReason === 'pause_turn' || reply.stopReason === 'compaction';
  return content.some(isThinking) ? signed(content, request, paused) : content;
}

function withIds(content: ScriptedBlock[]): ScriptedBlock[] {
  const openCalls: unknown[] = [];
  for (const block of content) {
    if (block.type === 'tool_use') {
      block.id ??= uniqueId('toolu');
      block.caller ??= { type: 'direct' };
    } else if (isServerCall(block)) {
      openCalls.push((block.id ??= uniqueId('srvtoolu')));
    } else if (isServerResult(block)) {
      block.tool_use_id ??= openCalls.shift();
    }
  }
  return content;
}

function signed(content: ScriptedBlock[], request: ScriptedRequest, paused: boolean): ScriptedBlock[] {
  const binding = new Binding(request);
  for (const message of request.messages) {
    for (const block of blocksOf(message.content)) binding.add(message.role, block);
  }
  const calls = Object.fromEntries(
    content.filter((block) => block.type === 'tool_use').map((call) => [call.id as string, callDigest(call)]),
  );
  return content.map((block) => {
    const sent = isThinking(block) ? withSignature(block, { ...binding.of(block), calls, paused }) : block;
    binding.add('assistant', sent);
    return sent;
  });
}
