import type { Json } from '../../domain/json';
import { orNull } from '../json-schema/adopt';
import { allowsNull, jsonTypeOf, typesOf, withSentences, type Node } from '../json-schema/node';
import { listed } from '../json-schema/requirements';
import { DAY_OR_INSTANT } from '../libraries/ajv';
import { dtosIn, innermost, reachesItself, type Dto, type Property, type ValueType } from './dto';
import { withRules } from './rule-keywords';
import { customSentence } from './rule-words';

const JSON_TYPES = {
  date: 'string',
  bigint: 'string',
  set: 'array',
  map: 'object',
  dto: 'object',
  union: 'object',
  any: undefined,
};

export function jsonTypeFor(type: ValueType): string | undefined {
  if (type.kind !== 'enum')
    return type.kind in JSON_TYPES ? JSON_TYPES[type.kind as keyof typeof JSON_TYPES] : type.kind;
  const [first, second] = new Set(type.values.map(jsonTypeOf));
  if (second) return undefined;
  return type.values.every(Number.isInteger) ? 'integer' : first;
}

/**
 * The `full` schema says all that is enforced. The `structure` leaves out what class-validator checks,
 * because that holds after the transforms and not before, and has only the descriptions that the app wrote.
 */
export function dtoSchema(root: Dto, detail: 'full' | 'structure'): Node {
  const $defs: Record<string, Node> = {};
  const refs = new Map<Dto, Map<string, string>>();

  function objectOf(dto: Dto, tag?: readonly [string, Json]): Node {
    const properties: Record<string, Node> = tag
      ? { [tag[0]]: { type: jsonTypeOf(tag[1]), const: tag[1] } }
      : {};
    const required = tag ? [tag[0]] : [];
    for (const property of dto.properties) {
      if (property.key === tag?.[0]) continue;
      properties[property.key] = propertyOf(property);
      if (!property.optional && !property.default) required.push(property.key);
    }
    const node = { type: 'object', properties, required, additionalProperties: false };
    return detail === 'full'
      ? withSentences(
          node,
          dto.ownRules.map((rule) => customSentence(rule, 'it')),
        )
      : node;
  }

  function nested(dto: Dto, tag?: readonly [string, Json]): Node {
    if (!reachesItself(dto)) return objectOf(dto, tag);
    const names = refs.get(dto) ?? new Map<string, string>();
    refs.set(dto, names);
    let name = names.get(JSON.stringify(tag ?? null));
    if (name === undefined) {
      name = dto.type.name.replace(/\W/g, '') || 'Item';
      while (name in $defs) name += '_';
      names.set(JSON.stringify(tag ?? null), name);
      $defs[name] = {};
      $defs[name] = objectOf(dto, tag);
    }
    return { $ref: `#/$defs/${name}` };
  }

  function valueOf(type: ValueType): Node {
    switch (type.kind) {
      case 'any':
        return {};
      case 'date':
        return { type: 'string', format: detail === 'full' ? 'date-time' : DAY_OR_INSTANT };
      case 'bigint':
        return { type: 'string', pattern: '^-?\\d+$' };
      case 'enum':
        return { ...(jsonTypeFor(type) && { type: jsonTypeFor(type) }), enum: [...type.values] };
      case 'array':
      case 'set':
        return { type: 'array', items: valueOf(type.item) };
      case 'map':
        return { type: 'object', additionalProperties: valueOf(type.item) };
      case 'object':
        return { type: 'object', additionalProperties: true };
      case 'dto':
        return nested(type.dto);
      case 'union':
        return { anyOf: [...type.variants].map(([name, dto]) => nested(dto, [type.tag, name])) };
      default:
        return { type: type.kind };
    }
  }

  function propertyOf(property: Property): Node {
    const { declared, replaced, description } = property;
    let node = replaced ? { ...declared } : { ...valueOf(property.type), ...declared };
    // The classes still decide what an object may hold, or a property that they don't know would be dropped.
    if (detail === 'structure' && declared && !property.transform && dtosIn(property.type).length > 0) {
      node = { allOf: [declared, orNull(valueOf(property.type))] };
    }
    if (property.nullable && !allowsNull(node)) node = orNull(node);
    const written = description ?? declared?.description;
    const ofClass = node.description === declared?.description ? undefined : node.description;
    if (written) node = withSentences({ ...node, description: written }, ofClass ? [ofClass] : []);
    if (detail === 'structure') return node;
    if (property.default?.value !== undefined && !property.transform && !replaced)
      node.default = property.default.value;
    if (replaced && (property.transform || !typesOf(node))) return node;
    return withRules(withSentences(node, valueSentences(property)), property);
  }

  const schema = objectOf(root);
  return refs.size > 0 ? { ...schema, $defs } : schema;
}

function valueSentences({ type, documented, replaced }: Property): string[] {
  if (documented) return [`Known values: ${listed(documented)}.`];
  const inner = innermost(type);
  if (replaced || inner.kind !== 'enum' || !inner.names) return [];
  const named = [...inner.names].filter(([value]) => inner.values.includes(value));
  if (named.length === 0) return [];
  return [`${named.map(([value, name]) => `${listed([value])} = ${name}`).join(', ')}.`];
}
