import { innermost, type Dto, type Property, type ValueType } from './dto';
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

/** What the handler gets for one property's JSON value. */
export function converted({ type, cast, transform, key }: Property, value: unknown, source: Plain): unknown {
  const typed = build(type, value, cast);
  return finish(type, transform ? transformJson(transform, typed, source, key) : typed);
}

function build(type: ValueType, value: unknown, cast: Property['cast']): unknown {
  if (value === null || value === undefined) return value;
  if (typeof value !== 'object') return cast ? cast(value) : value;
  return type.kind === 'dto' && !Array.isArray(value)
    ? instantiate(type.dto, value as Plain)
    : buildComposite(type, value as Plain | unknown[], cast);
}

/** `@JsonSchema` can let in a value of another type, for a transform to deal with; that passes through. */
function buildComposite(type: ValueType, value: Plain | unknown[], cast: Property['cast']): unknown {
  if (Array.isArray(value)) {
    const itemType = 'item' in type ? type.item : type;
    const items = value.map((item) => build(itemType, item, cast));
    return type.kind === 'set' ? new Set(items) : items;
  }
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
  return typeof value === 'object' && 'item' in type ? finishItems(type.item, value) : value;
}

function finishItems(type: ValueType, items: unknown): unknown {
  const { kind } = innermost(type);
  if (kind !== 'date' && kind !== 'bigint') return items;
  if (Array.isArray(items)) return items.map((item) => finish(type, item));
  if (items instanceof Set) return new Set([...items].map((item) => finish(type, item)));
  return items instanceof Map ? new Map([...items].map(([key, item]) => [key, finish(type, item)])) : items;
}
