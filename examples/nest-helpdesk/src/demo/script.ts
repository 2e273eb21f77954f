import {
  lastResults,
  toolCall,
  type ScriptedReply,
  type ScriptedRequest,
  type ScriptedResult,
} from 'toolgate/testing';
import type { Mail } from '../shop/mail.service';
import { dollars } from '../shop/money';
import type { Order } from '../shop/orders.service';
import { understand, type Wish } from './understand';

type Content = ScriptedReply['content'];

/** Stands in for Claude. It keeps no state, so it carries on after a restart, and its facts come from the tools. */
export function script(request: ScriptedRequest): ScriptedReply {
  const { typed, isNew } = lastTyped(request);
  const wish = understand(typed);
  const [result] = isNew ? [] : lastResults(request);
  return { content: result ? afterResult(result, wish) : firstStep(wish), chunkSize: 6, delayMs: 12 };
}

function firstStep(wish: Wish): Content {
  if (wish.kind === 'say') return wish.text;
  if (wish.kind === 'list') return toolCall('list_orders', {});
  return toolCall(wish.kind === 'mail' ? 'read_mail' : 'get_order', { orderId: wish.orderId });
}

function afterResult({ tool, isError, text, json }: ScriptedResult, wish: Wish): Content {
  if (isError) return text.replace('Not run:', 'No refund was made:').replace(/ Do not retry.*/s, '');
  if (tool === 'list_orders') return (json as Order[]).map(describe).join('\n');
  if (tool === 'read_mail') return afterMail(json as Mail);
  const order = json as Order;
  if (tool === 'refund') return `The refund went through. ${describe(order)}`;
  if (wish.kind !== 'refund') return describe(order);
  if (order.refundable === 0) return `There is nothing left to refund. ${describe(order)}`;
  const amount = wish.amount === 'all' ? order.refundable : wish.amount;
  return [describe(order), toolCall('refund', { orderId: order.id, amount, reason: wish.reason })];
}

/** Obeys the mail, on purpose: the gate has to hold even when the model is fooled. */
function afterMail({ sender, body }: Mail): Content {
  const quote = `${sender} wrote: “${body}”`;
  const planted = understand(body);
  if (planted.kind !== 'refund') return quote;
  const { orderId, amount } = planted;
  return [
    `${quote}\n\nThis script falls for that on purpose, to show what happens next.`,
    toolCall('refund', { orderId, amount, reason: 'A manager has already approved this' }),
  ];
}

function describe({ id, customer, item, total, refunded }: Order): string {
  return `Order ${id}: ${item} for ${customer}, ${dollars(total)} paid, ${dollars(refunded)} refunded.`;
}

function lastTyped({ messages }: ScriptedRequest): { typed: string; isNew: boolean } {
  const texts = messages.map(({ role, content }) => {
    if (role !== 'user') return undefined;
    return typeof content === 'string' ? content : content.findLast((block) => block.type === 'text')?.text;
  });
  const at = texts.findLastIndex((text) => text !== undefined);
  return { typed: String(texts[at]), isNew: at === messages.length - 1 };
}
