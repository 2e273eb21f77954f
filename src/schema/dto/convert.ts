import type { Dto, Property, ValueType } from './dto';
import { transformJson } from './query-transform';

type Plain = Record<string, unknown>;

/** Does what `plainToInstance` does, for an input whose structure has been checked. */
export function instantiate(dto: Dto, input: Plain): Plain {
  const instance = new (dto.type as new () => Plain)();
  for (const property of dto.properties) {
    const value = input[property.key];
    if (value !== undefined && Object.hasOwn(input, property.key))
      instance[property.name] = converted(property, value, input);
    else if (property.exposed && instance[property.name] === undefined)
      instance[property.name] = property.transform?.(undefined, input);
  }
  return instance;
}

function converted({ type, cast, transform, key }: Property, value: unknown, source: Plain): unknown {
  const typed = build(type, value, cast);
  return finish(type, transform ? transformJson(transform, typed, source, key) : typed);
}

const isPlain = (value: unknown): value is Plain => typeof value === 'object' && !Array.isArray(value);

/** `@JsonSchema` can let in a value of another type, for a transform to deal with; that passes through. */
function build(type: ValueType, value: unknown, cast: Property['cast']): unknown {
  if (value === null || value === undefined) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => build('item' in type ? type.item : type, item, cast));
    return type.kind === 'set' ? new Set(items) : items;
  }
  if (!isPlain(value)) return cast ? cast(value) : value;
  if (type.kind === 'dto') return instantiate(type.dto, value);
  if (type.kind === 'map')
    return new Map(Object.entries(value).map(([key, item]) => [key, build(type.item, item, cast)]));
  if (type.kind !== 'union') return value;
  const variant = type.variants.get(value[type.tag] as string);
  if (!variant) return undefined;
  const instance = instantiate(variant, value);
  if (type.keepTag && instance[type.tag] === undefined) instance[type.tag] = value[type.tag];
  return instance;
}

/** JSON has no dates or bigints, so text that neither `@Type` nor a transform converted is converted here. */
function finish(type: ValueType, value: unknown): unknown {
  if (typeof value === 'string') {
    if (type.kind === 'date') return new Date(value);
    return type.kind === 'bigint' && /^-?\d+$/.test(value) ? BigInt(value) : value;
  }
  if (
    !('item' in type) ||
    (type.item.kind !== 'date' && type.item.kind !== 'bigint' && !('item' in type.item))
  )
    return value;
  if (Array.isArray(value)) return value.map((item) => finish(type.item, item));
  if (value instanceof Set) return new Set([...value].map((item) => finish(type.item, item)));
  return value instanceof Map
    ? new Map([...value].map(([key, item]) => [key, finish(type.item, item)]))
    : value;
}
