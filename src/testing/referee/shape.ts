import { refuse } from '../api-error';
import { isRecord } from '../wire';

const KINDS = {
  string: (value: unknown) => typeof value === 'string',
  integer: Number.isInteger,
  list: Array.isArray,
  dictionary: isRecord,
};
type Fields = Record<string, keyof typeof KINDS>;

const BLOCK_FIELDS = new Map<unknown, Fields>([
  ['text', { text: 'string' }],
  ['thinking', { thinking: 'string', signature: 'string' }],
  ['redacted_thinking', { data: 'string' }],
  ['image', { source: 'dictionary' }],
  ['document', { source: 'dictionary' }],
  ['tool_use', { id: 'string', name: 'string', input: 'dictionary' }],
  ['server_tool_use', { id: 'string', name: 'string', input: 'dictionary' }],
  ['tool_result', { tool_use_id: 'string' }],
]);

/** Required fields and their types. The other rules rely on these. */
export function checkShape(request: Record<string, unknown>): void {
  expectFields(request, '', { model: 'string', max_tokens: 'integer', messages: 'list' });
  if (request.system != null) checkContent(request.system, 'system');
  if (request.tool_choice != null) expectFields(request.tool_choice, 'tool_choice', { type: 'string' });
  if (request.tools != null) {
    expectKind(request.tools, 'tools', 'list');
    (request.tools as unknown[]).forEach((tool, at) => expectKind(tool, `tools.${at}`, 'dictionary'));
  }
  (request.messages as Record<string, unknown>[]).forEach((message, at) => {
    const path = `messages.${at}`;
    expectFields(message, path, { role: 'string' });
    if (!['user', 'assistant', 'system'].includes(message.role as string)) {
      refuse(`${path}.role: Input should be 'user', 'assistant' or 'system'`);
    }
    if (message.role !== 'system' || message.content != null)
      checkContent(message.content, `${path}.content`);
  });
}

function checkContent(content: unknown, path: string): void {
  if (typeof content === 'string') return;
  expectKind(content, path, 'list');
  (content as Record<string, unknown>[]).forEach((block, at) => {
    expectFields(block, `${path}.${at}`, { type: 'string' });
    const inside = `${path}.${at}.${block.type as string}`;
    expectFields(block, inside, BLOCK_FIELDS.get(block.type) ?? {});
    const holdsBlocks =
      block.type === 'search_result' || (block.type === 'tool_result' && block.content != null);
    if (holdsBlocks) checkContent(block.content, `${inside}.content`);
  });
}

export function expectFields(value: unknown, path: string, fields: Fields): void {
  expectKind(value, path, 'dictionary');
  for (const [key, kind] of Object.entries(fields)) {
    expectKind((value as Record<string, unknown>)[key], path ? `${path}.${key}` : key, kind);
  }
}

function expectKind(value: unknown, path: string, kind: keyof typeof KINDS): void {
  if (value === undefined) refuse(`${path}: Field required`);
  if (!KINDS[kind](value)) refuse(`${path}: Input should be a valid ${kind}`);
}
