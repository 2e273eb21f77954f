import { Matches } from 'class-validator';
import { Arg, Tool, ToolCtx, ToolFailure, ToolSet, Write, type ToolContext } from 'toolgate';
import { Service } from 'typedi';
import { ClaimDto } from './claim.dto';
import { ErpReader, ErpWriter } from './erp';

@Service()
@ToolSet({ prefix: 'erp' })
export class Orders {
  constructor(private readonly erp: ErpReader) {}

  @Tool({
    description:
      'Returns one purchase order: its supplier, its delivery date, and for each line the units ordered, received and claimed. ' +
      'Use it to tell whether an order has arrived in full, and always before filing a claim. ' +
      'Prices are in euro cents. It does not return invoices or payments.',
  })
  getOrder(
    @Arg('orderId', { description: 'Purchase order number', rules: [Matches(/^\d{10}$/)] }) orderId: string,
  ) {
    const order = this.erp.order(orderId);
    if (!order) throw new ToolFailure(`There is no order ${orderId}.`);
    return order;
  }
}

/** Apart from `Orders`, so that only the write is given the writable connection. */
@Service()
@ToolSet({ prefix: 'erp' })
export class Claims {
  constructor(private readonly erp: ErpWriter) {}

  @Tool({
    description:
      'Files a claim with the supplier for units that are missing from one line of a delivered order. ' +
      'Use it when fewer units were received than ordered and the rest is not yet claimed. ' +
      'Do not use it for an order that has not been delivered. Returns the claim with its number and amount.',
  })
  @Write({
    summary: (claim: ClaimDto) => `Claim ${claim.quantity} x ${claim.sku} on order ${claim.orderId}`,
    idempotent: true,
  })
  fileClaim(claim: ClaimDto, @ToolCtx() ctx: ToolContext) {
    const filed = this.erp.fileClaim(claim, ctx.actor.id, ctx.idempotencyKey);
    if (!filed)
      throw new ToolFailure(
        `Order ${claim.orderId} has no ${claim.quantity} unclaimed missing units of ${claim.sku}.`,
      );
    return filed;
  }
}
