import { linesOf, lookupName } from './tools.mjs';

/** Characters in one delta, of text or of a tool's input. */
export const DELTA_CHARS = 20;

const PROSE = 'The order arrived on Tuesday, and two of its "lines" were short by ten units each.\n';
const ORDER_ID = '4500012345';

export function prose(length) {
  return `${PROSE.repeat(Math.ceil(length / PROSE.length)).slice(0, length - 1)}.`;
}

export function orderOf(lines) {
  const address = { street: 'Hamngatan 12', city: 'Gothenburg', country: 'SE' };
  return { orderId: ORDER_ID, address, lines: linesOf(lines), note: 'Deliver before noon' };
}

const EXTRA_CALLS = {
  document: (bytes) => ({ name: 'review_document', input: { orderId: ORDER_ID, text: prose(bytes) } }),
  order: (bytes) => ({ name: 'price_order', input: orderOf(Math.round(bytes / 80)) }),
  refund: () => ({ name: 'refund', input: { orderId: ORDER_ID, amount: 40 } }),
};

/** Claude's replies: `turns` that each make `calls` lookups, one for the extra tool if there is one, and an answer. */
export function conversationOf({
  tools = 10,
  turns = 3,
  calls = 2,
  answerDeltas = 10,
  extraTool,
  inputBytes,
}) {
  const lookup = (index) => ({
    name: lookupName((index * 7) % tools),
    input: { orderId: String(Number(ORDER_ID) + index), status: 'open', limit: 20 },
  });
  const replies = Array.from({ length: turns }, (_, turn) => ({
    text: 'Let me look that up in the purchasing system.',
    calls: Array.from({ length: calls }, (_, call) => lookup(turn * calls + call)),
  }));
  if (extraTool) replies.push({ text: 'I will pass this on.', calls: [EXTRA_CALLS[extraTool](inputBytes)] });
  return [...replies, { text: prose(answerDeltas * DELTA_CHARS), calls: [] }];
}
