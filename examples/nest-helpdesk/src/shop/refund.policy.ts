import { Injectable } from '@nestjs/common';
import { Verdict, type PolicyCall } from 'toolgate';
import { cents, dollars } from './money';
import { OrdersService } from './orders.service';

const AGENT_LIMIT = 100;

@Injectable()
export class RefundPolicy {
  constructor(private readonly orders: OrdersService) {}

  async decide(call: PolicyCall): Promise<Verdict> {
    if (!call.is(OrdersService, 'refund')) return Verdict.deny('The helpdesk only issues refunds.');
    const { orderId, amount } = call.input;
    const order = await this.orders.find(orderId);
    if (!order) return Verdict.deny(`There is no order ${orderId}.`);
    if (amount > order.refundable) {
      return Verdict.deny(`Only ${dollars(order.refundable)} is left to refund on order ${orderId}.`);
    }
    // Earlier refunds count, so that a large one can't be split into small ones.
    return cents(order.refunded + amount) <= cents(AGENT_LIMIT)
      ? Verdict.confirm()
      : Verdict.escalate({ role: 'manager' });
  }
}
