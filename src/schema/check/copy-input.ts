import type { Problem } from './problems';

export const DEEPEST_INPUT = 64;

/** A deep copy that is safe to walk, merge and change, unless it notes a problem. */
export function copyInput(raw: unknown, problems: Problem[]): unknown {
  const at: (string | number)[] = [];

  function copyAt(step: string | number, value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    at.push(step);
    const copied = copy(value);
    at.pop();
    return copied;
  }

  function copy(value: object): unknown {
    if (at.length >= DEEPEST_INPUT) {
      problems.push({
        at: at.slice(0, 1),
        text: ` must not be nested more than ${DEEPEST_INPUT} levels deep`,
      });
      return undefined;
    }
    if (Array.isArray(value)) return value.map((item, index) => copyAt(index, item));
    const copied: Record<string, unknown> = { ...value };
    for (const key of Object.keys(copied)) {
      const child = copied[key];
      // The two ways in which a handler's careless merge would reach Object.prototype.
      if (key === '__proto__' || (key === 'constructor' && child && Object.hasOwn(child, 'prototype'))) {
        problems.push({ at: [...at, key], text: ' is a reserved name and must be left out' });
      } else if (child === undefined) delete copied[key];
      else if (typeof child === 'object') copied[key] = copyAt(key, child);
    }
    return copied;
  }

  return typeof raw === 'object' && raw !== null ? copy(raw) : raw;
}
