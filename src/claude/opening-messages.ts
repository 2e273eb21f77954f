import { messageOf, ToolConfigError } from '../domain/errors';
import type { ContentBlock, Message } from '../domain/message';
import { printable } from '../domain/printable';
import { blocksOf, sendable } from './blocks';
import { wireCopy } from './well-formed';

export const NOT_RUN = 'This call was not run: it came with earlier messages that held no result for it.';

const SHAPES = 'Pass text, a list of content blocks, or a list of { role, content } messages.';

/** Turns a caller's `input` into messages of our own that the API accepts, the last of them the user's. */
export function openingMessages(input: unknown): Message[] {
  if (typeof input === 'string')
    return [checkedMessage({ role: 'user', content: input.toWellFormed() }, 'input')];
  const items = listOf(input);
  const given = items.some((item) => isObject(item) && 'role' in item)
    ? items.map((item, i) => checkedMessage(item, `input[${i}]`))
    : [checkedMessage({ role: 'user', content: items }, 'input')];
  const messages = withCallsAnswered(
    given.filter(({ role, content }) => role !== 'assistant' || content.length),
  );
  if (messages.at(-1)?.role !== 'user') {
    refuse(
      'input must end with a user message, because Claude answers the last one. Add it after the history.',
    );
  }
  return messages;
}

function listOf(input: unknown): unknown[] {
  if (typeof input !== 'object' || input === null) {
    refuse(`input is ${input == null ? 'missing' : `a ${typeof input}`}. ${SHAPES}`);
  }
  try {
    return [wireCopy(input)].flat();
  } catch (error) {
    return refuse(`input can't be sent as JSON: ${messageOf(error)}.`);
  }
}

function checkedMessage(item: unknown, where: string): Message {
  if (!isObject(item) || !('role' in item)) refuse(`${where} is not a message, though others are. ${SHAPES}`);
  const { role, content } = item;
  if (role !== 'user' && role !== 'assistant' && role !== 'system') {
    refuse(`${where} has the role ${JSON.stringify(role)}. Use 'user' or 'assistant'.`);
  }
  let kept: string | ContentBlock[];
  if (typeof content === 'string') kept = /\S/.test(content) ? content : '';
  else if (Array.isArray(content))
    kept = sendable(content.map((block, i) => checkedBlock(block, role, `Block ${i} of ${where}`)));
  else refuse(`${where} has no content. Give it text or a list of content blocks.`);
  // A system message can consist of settings alone.
  if (role === 'system') return { ...item, content: kept } as Message;
  if (role === 'user' && kept.length === 0) refuse(`${where} is empty. Give Claude something to answer.`);
  return { role, content: kept } as Message;
}

const NEEDS: Readonly<Record<string, { readonly role?: string; readonly text: readonly string[] }>> = {
  text: { text: ['text'] },
  thinking: { role: 'assistant', text: ['thinking', 'signature'] },
  tool_use: { role: 'assistant', text: ['id', 'name'] },
  tool_result: { role: 'user', text: ['tool_use_id'] },
};

function checkedBlock(block: unknown, role: string, where: string): ContentBlock {
  if (!isObject(block) || typeof block.type !== 'string') {
    refuse(`${where} is not a content block such as { type: 'text', text }. ${SHAPES}`);
  }
  const needs = Object.hasOwn(NEEDS, block.type) ? NEEDS[block.type] : undefined;
  if (needs?.role && needs.role !== role)
    refuse(`${where} is a ${block.type} block, which only the ${needs.role} can send.`);
  const missing = needs?.text.find((field) => typeof block[field] !== 'string');
  if (missing) refuse(`${where} is a ${block.type} block with no ${missing}. Give it one, as a string.`);
  if (block.type === 'tool_use' && !isObject(block.input))
    refuse(`${where} is a tool_use block whose input is not an object.`);
  if (block.type === 'tool_result') checkResult(block, where);
  return block as unknown as ContentBlock;
}

function checkResult(result: Record<string, unknown>, where: string): void {
  if (Array.isArray(result.content)) {
    result.content = sendable(result.content.map((part) => checkedBlock(part, 'user', `A part of ${where}`)));
  } else if (result.content !== undefined && typeof result.content !== 'string') {
    refuse(
      `${where} is a tool_result whose content is neither text nor blocks. Pass data through JSON.stringify.`,
    );
  }
  const content = (result.content ?? '') as string | ContentBlock[];
  const blank = typeof content === 'string' ? content.trim() === '' : content.length === 0;
  if (result.is_error && blank) result.content = 'The call failed.';
}

/** Puts one result for each call at the head of the very next message. */
function withCallsAnswered(given: readonly Message[]): Message[] {
  const messages: Message[] = [];
  const seen = new Set<string>();
  const open = new Set<string>();
  let results: ContentBlock[] = [];
  let waiting: Message[] = [];

  const close = () => {
    for (const id of open)
      results.push({ type: 'tool_result', tool_use_id: id, is_error: true, content: NOT_RUN });
    if (results.length > 0) messages.push({ role: 'user', content: results });
    for (const message of waiting) messages.push(message);
    open.clear();
    results = [];
    waiting = [];
  };

  for (const message of given) {
    const blocks = blocksOf(message);
    if (message.role === 'assistant') {
      close();
      messages.push(message);
      for (const block of blocks) {
        if (block.type !== 'tool_use') continue;
        if (seen.has(block.id))
          refuse(`input holds two tool calls with the id ${block.id}. Give each its own.`);
        seen.add(block.id);
        open.add(block.id);
      }
      continue;
    }
    const own = blocks.filter((block) => block.type === 'tool_result');
    for (const result of own) {
      if (!open.delete(result.tool_use_id)) {
        refuse(
          `input holds a tool_result for ${result.tool_use_id}, which is not an unanswered call of the assistant message before it. Keep each call with its one result, or drop both.`,
        );
      }
      results.push(result);
    }
    if (own.length === 0) waiting.push(message);
    else if (own.length < blocks.length) {
      const rest = blocks.filter((block) => block.type !== 'tool_result');
      // A message that was in order stays one message, as the signatures of later thinking expect.
      if (open.size === 0 && waiting.length === 0) results = results.concat(rest);
      else waiting.push({ role: 'user', content: rest });
    }
  }
  close();
  return messages;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuse(problem: string): never {
  throw new ToolConfigError(printable(problem));
}
