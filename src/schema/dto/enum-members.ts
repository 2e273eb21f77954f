import type { Json } from '../../domain/json';

export interface EnumMembers {
  readonly values: readonly Json[];
  /** What each number of a numeric enum stands for. */
  readonly names?: ReadonlyMap<Json, string> | undefined;
}

/** Takes an enum's object or a list. A numeric enum's object also maps each number back to its name. */
export function enumMembers(entity: object): EnumMembers {
  if (Array.isArray(entity)) return { values: entity as Json[] };
  const members = entity as Record<string, Json>;
  const entries = Object.entries(members).filter(
    ([key, value]) =>
      !(typeof value === 'string' && typeof members[value] === 'number' && String(members[value]) === key),
  );
  const numbered = entries.filter(([, value]) => typeof value === 'number');
  return {
    values: entries.map(([, value]) => value),
    names: numbered.length > 0 ? new Map(numbered.map(([name, value]) => [value, name])) : undefined,
  };
}
