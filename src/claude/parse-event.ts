const PLAIN_DELTA =
  /^\{"type":"content_block_delta","index":(0|[1-9]\d*),"delta":\{"type":"(?:(text_delta","text)|(thinking_delta","thinking)|input_json_delta","partial_json)":("[^"\\]*(?:\\.[^"\\]*)*") *\} *\} *$/;
const LONGEST_PLAIN = 1000;

/** What `JSON.parse` gives. Nearly every event is a short delta in one fixed wrapping, which is cheaper matched than parsed. */
export function parseEvent(data: string): unknown {
  const match = data.length <= LONGEST_PLAIN && PLAIN_DELTA.exec(data);
  if (!match) return JSON.parse(data);
  const piece: unknown = JSON.parse(match[4]!);
  const delta = match[2]
    ? { type: 'text_delta', text: piece }
    : match[3]
      ? { type: 'thinking_delta', thinking: piece }
      : { type: 'input_json_delta', partial_json: piece };
  return { type: 'content_block_delta', index: Number(match[1]), delta };
}
