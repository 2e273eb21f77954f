import fc from 'fast-check';
import { parseEvent } from '../../src/claude/parse-event';

const outcomeOf = (parse, data) => {
  try {
    return parse(data);
  } catch {
    return 'not JSON';
  }
};

const piece = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom('"', '\\', '}', ',', ':', ' ', '\n', '\u2028', '\ud83d', 'a') }),
);
const event = fc
  .tuple(
    fc.nat(30),
    fc.constantFrom('text_delta', 'thinking_delta', 'input_json_delta', 'signature_delta'),
    fc.constantFrom('text', 'thinking', 'partial_json'),
    piece,
    fc.constantFrom({}, {}, {}, { more: 'field' }),
  )
  .map(([index, type, field, text, more]) =>
    JSON.stringify({ type: 'content_block_delta', index, delta: { type, [field]: text, ...more } }),
  );
const damaged = fc
  .tuple(event, fc.nat(), fc.nat(1), fc.constantFrom('', ' ', '"', '\\', '0', '}', '\t'))
  .map(
    ([data, at, cut, put]) => data.slice(0, at % data.length) + put + data.slice((at % data.length) + cut),
  );

it('reads any event, whole or damaged, as JSON.parse does', () => {
  fc.assert(
    fc.property(fc.oneof(event, damaged), (data) => {
      expect(outcomeOf(parseEvent, data)).toEqual(outcomeOf(JSON.parse, data));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
