import type { Json } from '../../domain/json';

const TWO_DAYS_MS = 2 * 24 * 60 * 60 * 1000;

/** Whether a default can be stated in a schema: plain JSON, and not a reading of the clock, which two quick looks would find equal. */
export function isSteadyDefault(value: unknown): value is Json {
  const isNow = (ms: number): boolean => Math.abs(ms - Date.now()) < TWO_DAYS_MS;
  if (typeof value === 'number') return Number.isFinite(value) && !isNow(value) && !isNow(value * 1000);
  if (typeof value === 'string')
    return !isNow(Date.parse(value)) && !isNow(Number(/\d{13}/.exec(value)?.[0]));
  if (Array.isArray(value)) return value.every(isSteadyDefault);
  return value === null || typeof value === 'boolean';
}
