import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Arg, Tool, ToolCtx, Write, type ToolContext } from 'toolgate';
import { Database } from '../database';
import { cents, dollars } from './money';
import { RefundDto } from './refund.dto';

export interface Order {
  id: string;
  customer: string;
  item: string;
  total: number;
  refunded: number;
  refundable: number;
}

const ORDERS = `select id, customer, item, cents,
  (select cast(coalesce(sum(cents), 0) as integer) from refunds where order_id = id) as refunded from orders`;

@Injectable()
export class OrdersService {
  constructor(private readonly db: Database) {}

  @Tool({
    description:
      'Lists every order with its customer, item, total and refunds, in US dollars. Use it when you have no order number.',
  })
  listOrders(): Promise<Order[]> {
    return this.select('order by id');
  }

  @Tool({
    description:
      'Returns one order: customer, item, total, what has been refunded and what still can be, in US dollars. Use it before a refund. It does not return mail.',
  })
  async getOrder(
    @Arg('orderId', { description: 'Four-digit order number' }) orderId: string,
  ): Promise<Order> {
    const order = await this.find(orderId);
    if (!order) throw new NotFoundException(`There is no order ${orderId}.`);
    return order;
  }

  @Tool({
    description:
      'Refunds part or all of an order to the card that paid for it, and returns the order as it then stands. It cannot be undone. A person approves it first, so do not ask for confirmation yourself.',
  })
  @Write({
    summary: (refund: RefundDto) => `Refund ${dollars(refund.amount)} on order ${refund.orderId}`,
    idempotent: true,
  })
  async refund({ orderId, amount, reason }: RefundDto, @ToolCtx() ctx: ToolContext): Promise<Order> {
    const order = await this.getOrder(orderId);
    if (amount <= order.refundable) {
      const row = [ctx.idempotencyKey, orderId, cents(amount), cents(order.refunded), reason, ctx.actor.id];
      await this.db.query(
        'insert into refunds values ($1, $2, $3, $4, $5, $6) on conflict do nothing',
        ...row,
      );
    }
    // After a crash, the row may be that of the first attempt.
    const [made] = await this.db.query(
      'select 1 from refunds where idempotency_key = $1',
      ctx.idempotencyKey,
    );
    if (!made) throw new ConflictException(`Another refund on order ${orderId} came first.`);
    return this.getOrder(orderId);
  }

  async find(orderId: string): Promise<Order | undefined> {
    return (await this.select('where id = $1', orderId))[0];
  }

  private async select(clause: string, ...parameters: string[]): Promise<Order[]> {
    type Row = Pick<Order, 'id' | 'customer' | 'item' | 'refunded'> & { cents: number };
    const rows = await this.db.query<Row>(`${ORDERS} ${clause}`, ...parameters);
    return rows.map(({ cents: total, refunded, ...order }) => ({
      ...order,
      total: total / 100,
      refunded: refunded / 100,
      refundable: (total - refunded) / 100,
    }));
  }
}
