import fc from 'fast-check';
import { understand } from '../../examples/nest-helpdesk/src/demo/understand';

describe("the helpdesk's scripted Claude", () => {
  it.each([
    ['Refund $20 on order 1001', '1001', 20],
    ['  REFUND 1001, 12.50 please.', '1001', 12.5],
    ['can you refund #1002 $1,000.05?', '1002', 1000.05],
    ['refund $1001 on order no. 1002', '1002', 1001],
    ['refund 20 dollars for 1001 because 2 cups broke', '1001', 20],
    ['Refund order 1002 in full', '1002', 'all'],
    ['refund ＄２０ on order １００１', '1001', 20],
  ])('takes %j as a refund', (text, orderId, amount) => {
    expect(understand(text)).toMatchObject({ kind: 'refund', orderId, amount });
  });

  it.each([
    ['refund $20', 'Which order'],
    ['refund order 1001', 'one amount'],
    ['refund 12,50 on order 1001', 'one amount'],
    ['refund 10% on order 1001', 'one amount'],
    ['refund 50 cents on order 1001', 'one amount'],
    ['refund €20 on order 1001', 'US dollars'],
    ['refund -5 on order 1001', 'one amount'],
    ['refund $0 on order 1001', 'one amount'],
    ['refund $10 or $20 on order 1001', 'one amount'],
    ['refund $10 on 1001 and 1002', 'one order at a time'],
    ['don’t refund $20 on order 1001', 'no refund'],
    ['what is the weather like?', 'I am a script'],
  ])('does not guess at %j', (text, answer) => {
    expect(understand(text)).toEqual({ kind: 'say', text: expect.stringContaining(answer) });
  });

  it('never proposes a refund of less than a cent, whatever is typed', () => {
    const word = fc.oneof(fc.string({ unit: 'grapheme' }), fc.double().map(String), fc.nat(999).map(String));
    const property = fc.property(fc.array(word, { maxLength: 3 }), (words) => {
      const wish = understand(`refund order 1001 ${words.join(' ')}`);
      return wish.kind !== 'refund' || wish.amount === 'all' || wish.amount >= 0.01;
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
