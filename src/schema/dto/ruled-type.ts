import type { Json } from '../../domain/json';
import type { Rule } from '../libraries/class-validator';
import type { Unsettled } from './advice';
import type { Meaning } from './built-in-rules';
import type { ValueType } from './dto';
import { nameOf } from './named-types';

export const decoratorOf = ({ name }: Rule): string => `@${name.charAt(0).toUpperCase()}${name.slice(1)}`;
const family = (kind: string): string => (kind === 'integer' ? 'number' : kind);

/** The one type of value that passes all these rules, if they say. */
export function ruledType(rules: readonly Rule[]): ValueType | Unsettled | undefined {
  let kind: Meaning['kind'];
  let values: readonly Json[] | undefined;
  let names: Meaning['names'];
  let clash = false;
  for (const { meaning } of rules) {
    const listed = meaning?.values;
    if (listed) values = values?.filter((value) => listed.includes(value)) ?? listed;
    names ??= meaning?.names;
    const next = meaning?.kind;
    if (!next || (next === 'object' && kind === 'date')) continue;
    clash ||= kind !== undefined && family(kind) !== family(next) && !(kind === 'object' && next === 'date');
    if (kind !== 'integer') kind = next;
  }
  values = values?.filter((value) => value !== null && (!kind || typeof value === family(kind)));
  if (clash || values?.length === 0) {
    const clashing = rules.filter(({ meaning }) => meaning?.kind ?? meaning?.values);
    return { kind: 'unsettled', why: 'conflict', detail: clashing.map(decoratorOf).join(' and ') };
  }
  if (values) return { kind: 'enum', values: [...new Set(values)], names };
  return kind && kind !== 'array' ? { kind } : undefined;
}

/** `@Type(() => Date)` under a rule for strings makes a value that the rule then refuses. */
export function castConflict(cast: unknown, rules: readonly Rule[]): Unsettled | undefined {
  if (!/^(Date|Number|Boolean)$/.test(nameOf(cast))) return undefined;
  const rule = rules.find(({ meaning }) => meaning?.kind === 'string');
  return (
    rule && {
      kind: 'unsettled',
      why: 'conflict',
      detail: `@Type(() => ${nameOf(cast)}) and ${decoratorOf(rule)}`,
    }
  );
}
