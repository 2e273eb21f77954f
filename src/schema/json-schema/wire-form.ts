import type { Strictness } from '../input-spec';
import { BOUNDS, boundSentences } from './bounds';
import { choicesOf, jsonTypeOf, resolved, typesOf, valuesOf, withSentences, type Node } from './node';
import { listed, requirementOf, sentenceOf } from './requirements';
import { isStrictPattern } from './strict-pattern';

const FORMATS = new Set([
  'date-time',
  'time',
  'date',
  'duration',
  'email',
  'hostname',
  'uri',
  'ipv4',
  'ipv6',
  'uuid',
]);
const STRUCTURE = new Set([
  'type',
  'enum',
  'const',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'anyOf',
  'oneOf',
]);
const BEYOND_STRICT = [
  'allOf',
  'not',
  'if',
  'prefixItems',
  'contains',
  'patternProperties',
  'dependentRequired',
  'dependentSchemas',
];

interface Walk {
  readonly root: Node;
  readonly openRefs: Set<string>;
  optional: number;
  unions: number;
  obstacle?: string;
}

/** The schema cut down to strict mode's allow-list, with the rest said in words; or, where that would be untrue, as it is. */
export function wireFormOf(root: Node): { wire: Node; strictness: Strictness } {
  const walk: Walk = { root, openRefs: new Set(), optional: 0, unions: 0 };
  const wire = strictForm(root, '', walk);
  return walk.obstacle === undefined
    ? { wire, strictness: { possible: true, optional: walk.optional, unions: walk.unions } }
    : { wire: root, strictness: { possible: false, reason: walk.obstacle } };
}

function strictForm(node: Node, path: string, walk: Walk): Node {
  const obstacle = obstacleIn(node, walk);
  if (obstacle) walk.obstacle ??= `${path || 'the input'} ${obstacle}`;
  if (walk.obstacle) return node;
  if (node.$ref !== undefined) {
    walk.openRefs.add(node.$ref);
    const inlined = strictForm(resolved(node, walk.root), path, walk);
    walk.openRefs.delete(node.$ref);
    return inlined;
  }
  const choices = choicesOf(node) ?? choicesByType(node);
  if (choices || Array.isArray(node.type)) walk.unions++;
  if (!choices) return withKeywords(structureOf(node, path, walk), node);
  const anyOf = choices.map((choice) => strictForm(choice, path, walk));
  return withKeywords(
    { anyOf },
    choicesOf(node) ? node : { description: node.description, default: node.default },
  );
}

function obstacleIn(node: Node, walk: Walk): string | undefined {
  if (node.$ref !== undefined) return walk.openRefs.has(node.$ref) ? 'is recursive' : undefined;
  const keyword = BEYOND_STRICT.find((name) => node[name] !== undefined);
  if (keyword) return `uses ${keyword}`;
  if (choicesOf(node))
    return node.properties || node.items || valuesOf(node) ? 'mixes a union with other structure' : undefined;
  const types = typesOf(node);
  if (!types) return 'takes any value';
  if (valuesOf(node))
    return valuesOf(node)?.some((value) => value && typeof value === 'object')
      ? 'lists objects as its values'
      : undefined;
  if (types.includes('object') && node.additionalProperties !== false) return 'is a map with free keys';
  return types.includes('array') && !node.items ? 'is an array of any values' : undefined;
}

/** A type list is accepted only as one scalar type with `null`, and never beside `enum`. */
function choicesByType(node: Node): Node[] | undefined {
  const types = typesOf(node) ?? [];
  const values = valuesOf(node);
  if (types.length < 2) return undefined;
  if (values) {
    return [...new Set(values.map(jsonTypeOf))].map((type) =>
      type === 'null' ? { type } : { type, enum: values.filter((value) => jsonTypeOf(value) === type) },
    );
  }
  if (types.length === 2 && types.includes('null') && !types.includes('object') && !types.includes('array'))
    return undefined;
  return types.map((type) =>
    type === 'null' ? { type } : { ...node, type, description: undefined, default: undefined },
  );
}

function structureOf(node: Node, path: string, walk: Walk): Node {
  const types = typesOf(node) ?? [];
  const type = types.length === 1 ? types[0] : types;
  if (node.const !== undefined) return { type, const: node.const };
  if (node.enum) return { type, enum: node.enum };
  if (type === 'array') return { type, items: strictForm(node.items ?? {}, `${path}[]`, walk) };
  if (type !== 'object') return { type };
  const properties: Record<string, Node> = {};
  const required = new Set(node.required);
  for (const key of Object.keys(node.properties ?? {})) {
    properties[key] = strictForm(node.properties?.[key] ?? {}, path ? `${path}.${key}` : key, walk);
    if (!required.has(key)) walk.optional++;
  }
  return { type, properties, required: [...required], additionalProperties: false };
}

function withKeywords(wire: Node, node: Node): Node {
  const sentences: string[] = [];
  let bounds: Node | undefined;
  for (const keyword of Object.keys(node)) {
    const value = node[keyword];
    if (value === undefined || STRUCTURE.has(keyword) || saysNothing(keyword, value)) continue;
    if (isAccepted(keyword, value, wire)) wire[keyword] = value;
    else if (BOUNDS.has(keyword)) (bounds ??= {})[keyword] = value;
    else if (keyword === 'examples' && Array.isArray(value)) sentences.push(`For example: ${listed(value)}.`);
    else {
      const requirement = requirementOf(keyword, value);
      if (requirement) sentences.push(sentenceOf(requirement));
    }
  }
  return withSentences(wire, bounds ? [...boundSentences(bounds), ...sentences] : sentences);
}

function isAccepted(keyword: string, value: unknown, wire: Node): boolean {
  if (keyword === 'description' || keyword === 'title' || keyword === 'default') return true;
  if (keyword === 'minItems') return value === 1 && wire.type === 'array';
  if (!wire.type?.includes('string')) return false;
  return keyword === 'format'
    ? FORMATS.has(value as string)
    : keyword === 'pattern' && isStrictPattern(value as string);
}

function saysNothing(keyword: string, value: unknown): boolean {
  if (keyword === 'minimum' || keyword === 'maximum')
    return Math.abs(value as number) === Number.MAX_SAFE_INTEGER;
  return (keyword === 'minLength' || keyword === 'minItems' || keyword === 'uniqueItems') && !value;
}
