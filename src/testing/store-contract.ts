import { randomUUID } from 'node:crypto';
import type { Store } from '../store/store';
import { journalChecks } from './store-contract-journal';
import { leaseChecks } from './store-contract-leases';
import { listChecks } from './store-contract-lists';
import { Sandbox } from './store-contract-samples';

/**
 * What every `Store` must do, as checks for any test framework. A check rejects if the store fails it. Each uses a
 * runner name of its own, so they can share a store, and leaves its runs behind.
 *
 * @example
 * for (const { title, check } of storeContract) test(title, () => check(myStore));
 */
export const storeContract: readonly {
  readonly title: string;
  readonly check: (store: Store) => Promise<void>;
}[] = Object.entries({ ...journalChecks, ...leaseChecks, ...listChecks }).map(([title, check]) => ({
  title,
  check: (store) => check(new Sandbox(store, `contract-${randomUUID()}`)),
}));
