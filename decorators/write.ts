import { markingMethod } from './member-marks';

/**
 * What `@Write` takes.
 *
 * @example
 * const options: WriteOptions<ClaimDto> = { summary: (claim) => `Claim ${claim.amount}`, idempotent: true };
 */
export interface WriteOptions<Input = never> {
  /** One line for the approver. It gets a copy of the validated DTO; `@Arg`s are its properties. */
  readonly summary?: (input: Input) => string;
  /** The handler is safe to repeat with the same `idempotencyKey`, so it is tried again after a crash. */
  readonly idempotent?: boolean;
}

/**
 * Sends every call of a `@Tool` through the policy. Decorator order, wrappers and overrides never remove the mark.
 *
 * @example
 * class Purchasing {
 *   \@Tool({ description: 'Files a claim with the supplier of an order. ...' })
 *   \@Write({ summary: (claim: ClaimDto) => `Claim ${claim.amount} on order ${claim.orderId}` })
 *   fileClaim(claim: ClaimDto) {
 *     return this.erp.claim(claim);
 *   }
 * }
 */
export function Write<Input = Record<string, unknown>>(options: WriteOptions<Input> = {}): MethodDecorator {
  return markingMethod({ kind: 'Write', options }, arguments);
}
