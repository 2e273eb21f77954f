import { DELTA_CHARS } from './conversation.mjs';
import { MODEL } from './tools.mjs';

/** Starts the id of every call, and is followed by its turn in `TURN_DIGITS` digits. */
export const CALL_ID = 'toolu_01BENCHMARK';
export const TURN_DIGITS = 4;

const USAGE = {
  input_tokens: 849,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
  output_tokens: 47,
};

export function messageOf({ text, calls }, turn) {
  const number = String(turn).padStart(TURN_DIGITS, '0');
  return {
    id: `msg_01K2JbSUMYhez5RHoK9Z${number}`,
    type: 'message',
    role: 'assistant',
    model: MODEL,
    content: [
      { type: 'text', text },
      ...calls.map((call, index) => ({ type: 'tool_use', id: `${CALL_ID}${number}call${index}`, ...call })),
    ],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { ...USAGE, service_tier: 'standard' },
  };
}

export function eventsOf(message) {
  const { content, stop_reason } = message;
  return [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'ping' },
    ...content.flatMap(blockEvents),
    { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: USAGE },
    { type: 'message_stop' },
  ];
}

export function chunkOf(event) {
  return new TextEncoder().encode(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

function blockEvents(block, index) {
  const isText = block.type === 'text';
  const pieces = (isText ? block.text : JSON.stringify(block.input)).match(
    new RegExp(`.{1,${DELTA_CHARS}}`, 'gs'),
  );
  return [
    {
      type: 'content_block_start',
      index,
      content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
    },
    ...pieces.map((piece) => ({
      type: 'content_block_delta',
      index,
      delta: isText ? { type: 'text_delta', text: piece } : { type: 'input_json_delta', partial_json: piece },
    })),
    { type: 'content_block_stop', index },
  ];
}
