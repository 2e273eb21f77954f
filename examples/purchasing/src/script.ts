import { lastResults, toolCall, type ScriptedRequest, type ScriptedStep } from 'toolgate/testing';
import type { Claim, Order } from './erp';
import { euros } from './euros';

/** Plays Claude. It keeps no state, so it carries on after a restart, and every figure comes from a tool's result. */
export function script(request: ScriptedRequest): Exclude<ScriptedStep, Function> {
  const [result] = lastResults(request);
  if (!result) {
    const orderId = /\d{10}/.exec(JSON.stringify(request.messages.at(-1)))?.[0];
    return orderId
      ? toolCall('erp_get_order', { orderId })
      : 'This script only looks up an order by its ten-digit number. Use --live to ask anything.';
  }
  if (result.tool === 'erp_get_order') return result.isError ? result.text : aboutOrder(result.json as Order);
  if (result.isError) return `I have no claim to report. ${result.text.split(/(?<=\.) /)[0]}`;
  const claim = result.json as Claim;
  return `Claim ${claim.claimId} is filed: ${claim.quantity} x ${claim.sku}, worth ${euros(claim.amountCents)}.`;
}

function aboutOrder({ orderId, supplier, deliveredOn, lines }: Order): Exclude<ScriptedStep, Function> {
  if (!deliveredOn) return `Not yet. ${supplier} has not delivered order ${orderId}.`;
  const short = lines.find((line) => line.received < line.ordered);
  if (!short) return `Yes. ${supplier} delivered order ${orderId} in full on ${deliveredOn}.`;

  const shortfall = `${short.received} of ${short.ordered} units of ${short.item}`;
  const news = `${supplier} delivered order ${orderId} on ${deliveredOn}, but only ${shortfall}.`;
  const quantity = short.ordered - short.received - short.claimed;
  if (quantity === 0) return `${news} The missing units are already claimed.`;
  return [
    {
      type: 'text',
      text: `${news} I propose a claim for the missing ${quantity}, worth ${euros(quantity * short.unitPriceCents)}.`,
    },
    toolCall('erp_file_claim', { orderId, sku: short.sku, quantity, reason: `Received ${shortfall}.` }),
  ];
}
