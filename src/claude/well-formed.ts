/** Far above any real input, and far below what would overflow the stack in `JSON.stringify`. */
const MAX_DEPTH = 200;

/** Replaces lone surrogates, which fail a request, throughout freshly parsed JSON. Changes it in place. */
export function wellFormed<T>(value: T, depth = 0): T {
  if (typeof value === 'string') return value.toWellFormed() as T;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new RangeError(`it is nested more than ${MAX_DEPTH} levels deep`);
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) value[i] = wellFormed(value[i], depth + 1);
    return value;
  }
  const fields = value as Record<string, unknown>;
  for (const key of Object.keys(fields)) {
    const field = fields[key];
    const mended = wellFormed(field, depth + 1);
    if (!key.isWellFormed()) {
      delete fields[key];
      fields[key.toWellFormed()] = mended;
    } else if (mended !== field) fields[key] = mended;
  }
  return value;
}

/** A copy of a caller's data as the API will see it. Throws for a cycle, a BigInt or runaway nesting. */
export function wireCopy<T>(value: T): T {
  return wellFormed(JSON.parse(JSON.stringify(value) ?? 'null') as T);
}
