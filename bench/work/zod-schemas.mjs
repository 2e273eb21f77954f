import { z } from 'zod';

const orderId = () =>
  z
    .string()
    .regex(/^\d{10}$/)
    .describe('Ten-digit purchase order number');

/** The same rules as dtos.mjs. */
export const ZOD_SCHEMAS = {
  query: () =>
    z.object({
      orderId: orderId(),
      status: z.enum(['open', 'received', 'closed']),
      limit: z.int().min(1).max(100),
      note: z.string().max(200).optional(),
    }),
  document: () => z.object({ orderId: orderId(), text: z.string() }),
  refund: () => z.object({ orderId: orderId(), amount: z.number().positive() }),
  order: () =>
    z.object({
      orderId: orderId(),
      address: z.object({
        street: z.string().max(100),
        city: z.string().max(60),
        country: z.enum(['DE', 'FR', 'SE']),
      }),
      lines: z
        .array(
          z.object({
            sku: z.string().regex(/^SKU-\d+$/),
            name: z.string().max(100),
            quantity: z.int().min(1),
            price: z.number().positive(),
          }),
        )
        .min(1),
      note: z.string().max(200).optional(),
    }),
};
