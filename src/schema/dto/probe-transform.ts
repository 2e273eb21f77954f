import { converted } from './convert';
import type { Property } from './dto';

const UNKNOWN = Symbol('unknown');
const AN_INSTANT = '2030-01-31T09:30:00Z';

/**
 * Rules describe what comes out of a transform, and a schema what goes in. This tries the transform on values that the
 * rules describe, to see whether the two can be the same. It gives what is wrong, as words that follow "that".
 */
export function misreading(property: Property): string | undefined {
  const { type } = property;
  if (type.kind === 'boolean') {
    const [yes, no] = [outcome(property, true), outcome(property, false)];
    return yes !== UNKNOWN && yes === no ? 'makes the same of true and false' : undefined;
  }
  if (type.kind === 'date') {
    const date = outcome(property, AN_INSTANT);
    return date instanceof Date && Number.isNaN(date.getTime()) ? `can't read ${AN_INSTANT}` : undefined;
  }
  if (type.kind !== 'enum') return undefined;
  const allowed = new Set<unknown>([UNKNOWN, ...type.values]);
  return type.values.some((value) => allowed.has(outcome(property, value)))
    ? undefined
    : 'turns every value that the rules allow into one that they do not';
}

/** Whether the transform changes a number's unit, as from euros to cents. One that rounds or clamps leaves some as they are. */
export function rescales(property: Property): boolean {
  if (property.type.kind !== 'number' && property.type.kind !== 'integer') return false;
  const limits = property.rules.rules.flatMap(({ meaning }) => Object.values(meaning?.keywords ?? {}));
  return [1, 10, 100, ...limits.filter(Boolean)].every((sample) => {
    const result = outcome(property, sample);
    return typeof result === 'number' && result !== sample;
  });
}

/** Unknown when the transform throws, or looks at another property. */
function outcome(property: Property, value: unknown): unknown {
  let lookedElsewhere = false;
  const source = new Proxy<Record<string | symbol, unknown>>(
    { [property.key]: value },
    {
      get(target, key) {
        lookedElsewhere ||= key !== property.key;
        return target[key];
      },
    },
  );
  try {
    const result = converted(property, value, source);
    return lookedElsewhere ? UNKNOWN : result;
  } catch {
    return UNKNOWN;
  }
}
