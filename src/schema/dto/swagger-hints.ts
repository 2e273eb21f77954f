import type { Json } from '../../domain/json';
import type { Node } from '../json-schema/node';
import type { SwaggerProperty } from '../libraries/swagger';
import { enumMembers } from './enum-members';
import { containerNamed, singleNamed } from './named-types';

/** Swagger's `type` may be lazy, `[X]` is a list of X, and its compiler plugin gives an object type as the options of each property. */
export function unwrapped(hint: SwaggerProperty): SwaggerProperty {
  const { type } = hint;
  const isLazy = typeof type === 'function' && (!type.prototype || type.name === 'type');
  if (isLazy) return unwrapped({ ...hint, type: (type as () => unknown)() });
  if (Array.isArray(type))
    return { ...hint, type: 'array', enum: undefined, items: { type: type[0] as unknown, enum: hint.enum } };
  // An enum's object holds no objects.
  if (typeof type === 'object' && type && Object.values(type).every((inner) => typeof inner === 'object'))
    return { ...hint, type: 'object', properties: type as SwaggerProperty['properties'] };
  return hint;
}

/** An enum's object, or a list of values. */
export function documentedEnum(hint: SwaggerProperty): object | undefined {
  return (typeof hint.enum === 'function' ? (hint.enum as () => unknown)() : hint.enum) as object | undefined;
}

export function documentedValues(hint: SwaggerProperty): readonly Json[] | undefined {
  const entity = documentedEnum(hint);
  return entity && enumMembers(entity).values;
}

/** The structure that the options spell out in place, for a type that has no class. Undefined if any part of it is unknown. */
export function spelledOut(hint: SwaggerProperty): Node | undefined {
  const { properties, additionalProperties, oneOf, anyOf, items } = unwrapped(hint);
  if (!(properties ?? additionalProperties ?? oneOf ?? anyOf ?? items)) return undefined;
  // These two are the property's, and reflection reads them.
  return nodeOf({ ...hint, description: undefined, nullable: undefined });
}

function nodeOf(given: SwaggerProperty): Node | undefined {
  const hint = unwrapped(given);
  const single = structureOf(hint);
  const node = single && hint.isArray && single.type !== 'array' ? { type: 'array', items: single } : single;
  const { description, nullable } = hint;
  return node && { ...node, ...(description && { description }), ...(nullable && { nullable }) };
}

function structureOf(hint: SwaggerProperty): Node | undefined {
  const choices = (hint.oneOf ?? hint.anyOf)?.map(nodeOf);
  if (choices) return choices.every((choice) => choice !== undefined) ? { anyOf: choices } : undefined;
  if (hint.items ?? containerNamed(hint.type)) {
    const items = hint.items && nodeOf(hint.items);
    return items && { type: 'array', items };
  }
  if (hint.properties ?? hint.additionalProperties) return objectOf(hint);
  const values = documentedValues(hint);
  if (values) return { enum: [...values] };
  const type = singleNamed(hint.type);
  return type && type !== 'date' && type !== 'bigint' ? { type } : undefined;
}

function objectOf({
  properties = {},
  additionalProperties = false,
  required,
}: SwaggerProperty): Node | undefined {
  const others =
    typeof additionalProperties === 'object' ? nodeOf(additionalProperties) : additionalProperties;
  const nodes = Object.entries(properties).map(([key, property]) => [key, nodeOf(property)] as const);
  if (others === undefined || nodes.some(([, node]) => !node)) return undefined;
  // Swagger's types demand one of the two options, so `properties: {}` often stands for free keys.
  if (nodes.length === 0) return { type: 'object', additionalProperties: others || true };
  return {
    type: 'object',
    properties: Object.fromEntries(nodes) as Record<string, Node>,
    required: Object.keys(properties).filter(
      (key) => properties[key]?.required === true || (Array.isArray(required) && required.includes(key)),
    ),
    additionalProperties: others,
  };
}
