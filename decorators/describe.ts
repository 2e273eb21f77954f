import { noteProperty } from './property-notes';

/**
 * Tells the model, and whoever approves a call, what a DTO property means.
 *
 * @example
 * class ClaimDto {
 *   @Describe('Ten-digit purchase order number') @Matches(/^\d{10}$/) orderId!: string;
 * }
 */
export function Describe(description: string): PropertyDecorator {
  return noteProperty({ description });
}
