import { Type } from 'class-transformer';
import * as rules from 'class-validator';
import { Describe } from 'toolgate';
import { classOf } from './decorate.mjs';

const orderId = () => [String, Describe('Ten-digit purchase order number'), rules.Matches(/^\d{10}$/)];
const text = (longest) => [String, rules.IsString(), rules.MaxLength(longest)];

/** The same rules as zod-schemas.mjs. Each call makes new classes, so no two tools share one. */
export const DTOS = {
  query: () =>
    classOf({
      orderId: orderId(),
      status: [String, rules.IsIn(['open', 'received', 'closed'])],
      limit: [Number, rules.IsInt(), rules.Min(1), rules.Max(100)],
      note: [...text(200), rules.IsOptional()],
    }),
  document: () => classOf({ orderId: orderId(), text: [String, rules.IsString()] }),
  refund: () => classOf({ orderId: orderId(), amount: [Number, rules.IsNumber(), rules.IsPositive()] }),
  order() {
    const Address = classOf({
      street: text(100),
      city: text(60),
      country: [String, rules.IsIn(['DE', 'FR', 'SE'])],
    });
    const Line = classOf({
      sku: [String, rules.Matches(/^SKU-\d+$/)],
      name: text(100),
      quantity: [Number, rules.IsInt(), rules.Min(1)],
      price: [Number, rules.IsNumber(), rules.IsPositive()],
    });
    return classOf({
      orderId: orderId(),
      address: [Address, rules.ValidateNested(), Type(() => Address)],
      lines: [Array, rules.ArrayMinSize(1), rules.ValidateNested({ each: true }), Type(() => Line)],
      note: [...text(200), rules.IsOptional()],
    });
  },
};
