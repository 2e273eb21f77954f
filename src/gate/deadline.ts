import { LONGEST_TIMER_MS } from '../domain/longest-timer';

export const TIMED_OUT = Symbol('timed out');
export const INTERRUPTED = Symbol('interrupted');

/** Stops waiting for `work` after `ms`, or when `signal` fires. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | typeof TIMED_OUT>;
export function within<T>(
  ms: number,
  work: Promise<T>,
  signal: AbortSignal | undefined,
): Promise<T | typeof TIMED_OUT | typeof INTERRUPTED>;
export function within(ms: number, work: Promise<unknown>, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const end = (settle: (value: unknown) => void, value: unknown): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      settle(value);
    };
    const onAbort = (): void => end(resolve, INTERRUPTED);
    const timer = setTimeout(end, Math.min(ms, LONGEST_TIMER_MS), resolve, TIMED_OUT);
    work.then(
      (value) => end(resolve, value),
      (error: unknown) => end(reject, error),
    );
    if (signal?.aborted) onAbort();
    else signal?.addEventListener('abort', onAbort);
  });
}
