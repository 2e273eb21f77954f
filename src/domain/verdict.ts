import type { Approval, Requirement } from './approval';
import { ToolConfigError } from './errors';
import { refuseUnknownOptions } from './unknown-options';

export const DEFAULT_EXPIRY_MS = 24 * 60 * 60 * 1000;

/** Asks the requester in person. Gives no decision if `signal` fires first. */
export type Prompt = (approval: Approval, signal: AbortSignal | undefined) => Promise<boolean | undefined>;

export type Ruling =
  | { readonly kind: 'allow'; readonly evenIfUntrusted: boolean }
  | { readonly kind: 'deny'; readonly reason: string }
  | Asking;

export interface Asking {
  readonly kind: 'ask';
  readonly requires: Requirement;
  readonly expiresInMs: number;
  readonly prompt?: Prompt;
}

export const CONFIRM: Asking = { kind: 'ask', requires: { kind: 'confirm' }, expiresInMs: DEFAULT_EXPIRY_MS };

/**
 * What a policy says about one write.
 *
 * @example
 * const policy: Policy = (call) =>
 *   call.is(Billing, 'refund') && call.input.amount < 100 ? Verdict.confirm() : Verdict.escalate({ role: 'manager' });
 */
export class Verdict {
  readonly #ruling: Ruling;

  private constructor(ruling: Ruling) {
    this.#ruling = ruling;
  }

  /** Runs now. Once the run holds outsiders' text this becomes `confirm`, unless `evenIfUntrusted`. */
  static allow(options: { evenIfUntrusted?: boolean } = {}): Verdict {
    refuseUnknownOptions('Verdict.allow', options, ['evenIfUntrusted']);
    return new Verdict({ kind: 'allow', evenIfUntrusted: options.evenIfUntrusted === true });
  }

  /** Does not run. The model is told the reason, and not to retry. */
  static deny(reason: string): Verdict {
    return new Verdict({ kind: 'deny', reason: typeof reason === 'string' ? reason : '' });
  }

  /** Waits for the requester, and only them. */
  static confirm(options: { expiresInMs?: number } = {}): Verdict {
    refuseUnknownOptions('Verdict.confirm', options, ['expiresInMs']);
    return new Verdict({ ...CONFIRM, expiresInMs: expiry(options.expiresInMs) });
  }

  /** Waits for `quorum` other people with this role in the requester's tenant. One rejection ends it. */
  static escalate(options: { role: string; quorum?: number; expiresInMs?: number }): Verdict {
    refuseUnknownOptions('Verdict.escalate', options, ['role', 'quorum', 'expiresInMs']);
    const { role, quorum = 1, expiresInMs } = options ?? {};
    if (typeof role !== 'string' || role === '') {
      throw new ToolConfigError(
        "Verdict.escalate needs a role, as in Verdict.escalate({ role: 'manager' }).",
      );
    }
    if (!Number.isSafeInteger(quorum) || quorum < 1) {
      throw new ToolConfigError(
        `Verdict.escalate: quorum must be a whole number from 1, not ${String(quorum)}.`,
      );
    }
    return new Verdict({
      kind: 'ask',
      requires: { kind: 'escalate', role, quorum },
      expiresInMs: expiry(expiresInMs),
    });
  }

  /** @internal */
  static prompt(prompt: Prompt): Verdict {
    return new Verdict({ ...CONFIRM, prompt });
  }

  /** @internal */
  static rulingOf(value: unknown): Ruling | undefined {
    return typeof value === 'object' && value !== null && #ruling in value ? value.#ruling : undefined;
  }
}

function expiry(expiresInMs: number = DEFAULT_EXPIRY_MS): number {
  if (Number.isFinite(expiresInMs) && expiresInMs > 0) return Math.ceil(expiresInMs);
  throw new ToolConfigError(
    `A verdict's expiresInMs must be a positive number of milliseconds, not ${String(expiresInMs)}.`,
  );
}
