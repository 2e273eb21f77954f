/** What the scripted Claude makes of a message. */
export type Wish =
  | { kind: 'say'; text: string }
  | { kind: 'list' }
  | { kind: 'order' | 'mail'; orderId: string }
  | { kind: 'refund'; orderId: string; amount: number | 'all'; reason: string };

const HELP =
  'I am a script, and understand only a little. Try “List the orders”, “Show order 1001”, ' +
  '“Refund $20 on order 1001” or “Read the mail about order 1003”.';

const ORDER =
  /(?:\border\s*(?:no\.?|number)?\s*#?|#)(\d+)|(?<![\d$.,]|\$ )\b(10\d\d)\b(?![.,]\d|\s*(?:\$|dollars|usd))/gi;
const NUMBER = /-?\$?-?(?:\.\d|\d)(?:[\d.,]*\d)?(?:\s*(?:%|percent\b|cents?\b|k\b))?/gi;
const AMOUNT = /^(\d+|\d{1,3}(,\d{3})+)(\.\d{1,2})?$/;

export function understand(typed: string): Wish {
  const [text = '', because] = typed.normalize('NFKC').split(/\b(?:because|since)\b(.*)/is);
  const orderIds = new Set([...text.matchAll(ORDER)].map((match) => match[1] ?? match[2]));
  const [orderId] = orderIds;
  if (orderIds.size > 1) return say('Please give me one order at a time.');

  if (/\b(refund|reimburse|money back)\b/i.test(text)) {
    if (/\b(don['’]?t|do not|never|cancel|stop)\b/i.test(text))
      return say('All right, I am proposing no refund.');
    if (!orderId) return say('Which order? Say it in one go, such as “Refund $20 on order 1001”.');
    const amount = amountIn(text.replace(ORDER, ' '));
    if (amount === undefined) {
      return say(
        `I need one amount, in US dollars. Say “Refund $12.50 on order ${orderId}” or “Refund order ${orderId} in full”.`,
      );
    }
    const reason = because?.slice(0, 500).replace(/\p{C}/gu, ' ').trim() || 'Asked for by support';
    return { kind: 'refund', orderId, amount, reason };
  }
  if (/\b(e-?mails?|mails?|messages?|wrote)\b/i.test(text)) {
    return orderId
      ? { kind: 'mail', orderId }
      : say('About which order? Try “Read the mail about order 1003”.');
  }
  if (orderId) return { kind: 'order', orderId };
  return /\b(orders?|list)\b/i.test(text) ? { kind: 'list' } : say(HELP);
}

function amountIn(text: string): number | 'all' | undefined {
  const [number, ...others] = text.match(NUMBER) ?? [];
  if (!number) return /\b(full|fully|all|whole|everything|rest)\b/i.test(text) ? 'all' : undefined;
  const digits = number.replace('$', '');
  if (others.length > 0 || !AMOUNT.test(digits) || /[€£¥]|\b(eur|euros?|gbp|pounds?)\b/i.test(text))
    return undefined;
  return Number(digits.replaceAll(',', '')) || undefined;
}

function say(text: string): Wish {
  return { kind: 'say', text };
}
