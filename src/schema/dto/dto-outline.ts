import { schemaOutline } from '../json-schema/schema-outline';
import type { Rule } from '../libraries/class-validator';
import { meaningOf } from './built-in-rules';
import type { Dto, Property, ValueType } from './dto';

const sorted = (parts: unknown[]): string[] => parts.map((part) => JSON.stringify(part)).sort();

/** A DTO's structure and rules, the same in every process: no description, default, class name or order. */
export function dtoOutline(dto: Dto, open: readonly Dto[] = []): unknown {
  if (open.includes(dto)) return open.indexOf(dto);
  const inside = [...open, dto];
  return dto.properties
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((property) => propertyOutline(property, inside));
}

function propertyOutline(property: Property, open: readonly Dto[]): unknown {
  const { name, key, type, optional, conditional, declared, rules } = property;
  return [
    name,
    key,
    typeOutline(type, open),
    optional,
    conditional,
    declared && schemaOutline(declared),
    sorted(rules.rules.map(ruleOutline)),
  ];
}

function typeOutline(type: ValueType, open: readonly Dto[]): unknown {
  if ('item' in type) return [type.kind, typeOutline(type.item, open)];
  if (type.kind === 'enum') return sorted([...type.values]);
  if (type.kind === 'dto') return { dto: dtoOutline(type.dto, open) };
  if (type.kind !== 'union') return type.kind;
  return {
    [type.tag]: [...type.variants]
      .sort(([a], [b]) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1))
      .map(([name, dto]) => [name, dtoOutline(dto, open)]),
  };
}

/** A date limit is often the time of start-up, and a constraint class may be renamed; `recheck` holds a stored value to both. */
function ruleOutline(rule: Rule): unknown {
  const meaning = meaningOf(rule);
  if (!meaning) return [rule.inline && rule.name, rule.each];
  return [
    rule.name,
    rule.each,
    meaning.keywords,
    meaning.kind !== 'date' && meaning.words,
    meaning.values && sorted([...meaning.values]),
  ];
}
