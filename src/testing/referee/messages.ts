import { refuse } from '../api-error';
import { readSignature } from '../signature';
import type { Turn } from '../turns';
import {
  blocksOf,
  innerBlocks,
  isBlank,
  isServerCall,
  isServerResult,
  isThinking,
  type ScriptedBlock,
  type ScriptedRequest,
} from '../wire';

const RESULT_TYPES = new Set([
  'text',
  'image',
  'document',
  'search_result',
  'tool_reference',
  'browser_state',
]);

/** What each message and block may hold. */
export function checkMessages(request: ScriptedRequest, turns: Turn[]): void {
  if (request.messages.length === 0) refuse('messages: at least one message is required');
  blocksOf(request.system || []).forEach((block, at) => checkText(block, `system.${at}`));

  request.messages.forEach(({ role, content }, at) => {
    if (role === 'system') return;
    if (content.length === 0) {
      refuse(
        `messages.${at}: all messages must have non-empty content except for the optional final assistant message`,
      );
    }
    if (role === 'assistant' && isThinking(blocksOf(content).at(-1)!)) {
      refuse(`messages.${at}: The final block in an assistant message cannot be \`thinking\`.`);
    }
  });

  for (const { role, blocks } of turns) {
    for (const { block, path } of blocks) {
      checkText(block, path);
      const owner = ownerOf(block) ?? role;
      if (owner !== role) refuse(`${path}: \`${block.type}\` blocks can only be in \`${owner}\` messages`);
      if (block.type === 'tool_result') checkResult(block, `${path}.tool_result`, request);
    }
  }

  const last = turns.findLast(({ role }) => role !== 'system');
  if (last?.role === 'assistant' && !isPaused(last)) {
    refuse(
      'This model does not support assistant message prefill. The conversation must end with a user message.',
    );
  }
}

function checkText(block: ScriptedBlock, path: string): void {
  if (!isBlank(block)) return;
  refuse(
    `${path}: text content blocks must ${block.text === '' ? 'be non-empty' : 'contain non-whitespace text'}`,
  );
}

function ownerOf(block: ScriptedBlock): string | undefined {
  if (block.type === 'tool_result') return 'user';
  const isClaudes =
    block.type === 'tool_use' || isThinking(block) || isServerCall(block) || isServerResult(block);
  return isClaudes ? 'assistant' : undefined;
}

function checkResult(result: ScriptedBlock, path: string, { tools }: ScriptedRequest): void {
  // An empty string is no content at all, rather than an empty block.
  const blocks = result.content === '' ? [] : innerBlocks(result);
  blocks.forEach((block, at) => {
    const inside = `${path}.content.${at}`;
    if (!RESULT_TYPES.has(block.type))
      refuse(`${inside}: Input tag '${block.type}' does not match any of the expected tags`);
    if (typeof result.content !== 'string') checkText(block, inside);
    if (block.type === 'tool_reference' && !tools?.some(({ name }) => name === block.tool_name)) {
      refuse(`${inside}: Tool reference '${String(block.tool_name)}' not found in available tools`);
    }
  });
  const types = new Set(blocks.map(({ type }) => type));
  if (result.is_error) {
    if (blocks.every(isBlank)) refuse(`${path}: content cannot be empty if \`is_error\` is true`);
    if (types.size > 1 || !types.has('text'))
      refuse(`${path}: all content must be type \`text\` if \`is_error\` is true`);
  }
  for (const type of ['tool_reference', 'search_result']) {
    if (types.has(type) && types.size > 1)
      refuse(`${path}: \`${type}\` blocks cannot be mixed with other content`);
  }
}

/** The signature tells how a reply stopped. Without one, go by the blocks that a paused reply has. */
function isPaused(turn: Turn): boolean {
  const blocks = turn.blocks.map(({ block }) => block);
  const thought = blocks.findLast(isThinking);
  if (thought && blocks.at(-1)!.type !== 'compaction') return readSignature(thought)?.paused === true;
  return blocks.some((block) => isServerCall(block) || isServerResult(block) || block.type === 'compaction');
}
