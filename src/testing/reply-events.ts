import type { ReplyMessage } from './reply-message';
import type { ScriptedBlock } from './wire';

export interface StreamEvent {
  type: string;
  [field: string]: unknown;
}

/** The events that spell out a message. */
export function replyEvents(message: ReplyMessage, chunkSize: number): StreamEvent[] {
  const { content, usage, stop_reason, stop_sequence, stop_details, container } = message;
  const open = { stop_reason: null, stop_sequence: null, stop_details: null, container: null };
  return [
    {
      type: 'message_start',
      message: { ...message, ...open, content: [], usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...content.flatMap((block, index) => {
      const [start, deltas] = split(block, chunkSize);
      return [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason, stop_sequence, stop_details, container }, usage },
    { type: 'message_stop' },
  ];
}

function split(block: ScriptedBlock, size: number): [start: ScriptedBlock, deltas: object[]] {
  switch (block.type) {
    case 'text': {
      const citations = Array.isArray(block.citations) ? (block.citations as unknown[]) : undefined;
      return [
        { ...block, text: '', ...(citations && { citations: [] }) },
        [
          ...(citations ?? []).map((citation) => ({ type: 'citations_delta', citation })),
          ...chunks(block.text as string, size).map((text) => ({ type: 'text_delta', text })),
        ],
      ];
    }
    case 'thinking':
      return [
        { ...block, thinking: '', signature: '' },
        [
          ...chunks(block.thinking as string, size).map((thinking) => ({ type: 'thinking_delta', thinking })),
          { type: 'signature_delta', signature: block.signature },
        ],
      ];
    case 'tool_use':
    case 'server_tool_use':
    case 'mcp_tool_use': {
      // Like the API, open with an empty piece, and send no other for an empty input.
      const { partial_json: json = JSON.stringify(block.input ?? {}), ...call } = block;
      const pieces = ['', ...(json === '{}' ? [] : chunks(json as string, size))];
      return [
        { ...call, input: {} },
        pieces.map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
      ];
    }
    case 'compaction': {
      const { content, encrypted_content = null } = block;
      return [
        { ...block, content: null, encrypted_content: null },
        [{ type: 'compaction_delta', content, encrypted_content }],
      ];
    }
    default:
      return [block, []];
  }
}

function chunks(text: string, size: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length;) {
    let end = start + size;
    // The API never divides a character.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}
