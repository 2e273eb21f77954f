import { schemaOutline } from '../json-schema/schema-outline';
import { isSteadyDefault } from '../json-schema/steady-default';
import type { Rule } from '../libraries/class-validator';
import { reachesItself, type Dto, type Property, type ValueType } from './dto';

const sorted = (parts: readonly unknown[]): string[] => parts.map((part) => JSON.stringify(part)).sort();

/** A DTO's structure and rules, the same in every process: no description, default, class name or order. */
export function dtoOutline(dto: Dto, recursive: Dto[] = []): unknown {
  if (recursive.includes(dto)) return recursive.indexOf(dto);
  if (reachesItself(dto)) recursive.push(dto);
  const properties = dto.properties.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return [properties.map((property) => propertyOutline(property, recursive)), dto.preset.toSorted()];
}

function propertyOutline(property: Property, recursive: Dto[]): unknown {
  const { name, key, type, optional, nullable, conditional, declared, rules } = property;
  return [
    name,
    key,
    typeOutline(type, recursive),
    optional,
    nullable,
    conditional,
    declared && schemaOutline(declared),
    sorted(rules.rules.map(ruleOutline)),
  ];
}

function typeOutline(type: ValueType, recursive: Dto[]): unknown {
  if ('item' in type) return [type.kind, typeOutline(type.item, recursive)];
  if (type.kind === 'enum') return { enum: sorted(type.values) };
  if (type.kind === 'dto') return { dto: dtoOutline(type.dto, recursive) };
  if (type.kind !== 'union') return type.kind;
  const variants = [...type.variants].sort(([a], [b]) => (a < b ? -1 : 1));
  return { tag: type.tag, variants: variants.map(([name, dto]) => [name, dtoOutline(dto, recursive)]) };
}

/** A constraint class may be renamed, so only an inline rule's name counts. */
function ruleOutline(rule: Rule): unknown {
  const values = rule.meaning?.values;
  return [
    rule.inline && rule.name,
    rule.each,
    values ? sorted(values) : rule.constraints?.map(settingOutline),
  ];
}

/** Leaves out what may differ between replicas of one deploy, such as a limit read from the clock. */
function settingOutline(setting: unknown): unknown {
  if (isSteadyDefault(setting)) return setting;
  if (typeof setting !== 'object') return null;
  if (setting.constructor?.name === 'RegExp') return String(setting as RegExp);
  return sorted(Object.entries(setting).filter(([, option]) => isSteadyDefault(option)));
}
