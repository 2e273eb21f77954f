import type { Json } from '../../domain/json';
import type { Schema } from '../input-spec';

/** A schema, with types for the keywords that toolgate reads. */
export interface Node {
  type?: string | string[];
  description?: string;
  default?: Json;
  enum?: Json[];
  const?: Json;
  properties?: Record<string, Node>;
  required?: string[];
  additionalProperties?: boolean | Node;
  items?: Node;
  anyOf?: Node[];
  oneOf?: Node[];
  allOf?: Node[];
  $ref?: string;
  $defs?: Record<string, Node>;
  [keyword: string]: unknown;
}

const NAMED = new Set(['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']);
const NESTED = new Set([
  'items',
  'prefixItems',
  'contains',
  'additionalProperties',
  'propertyNames',
  'anyOf',
  'oneOf',
  'allOf',
  'not',
  'if',
  'then',
  'else',
]);

export const asSchema = (node: Node): Schema => node as Schema;

/** A copy of the node in which each schema directly inside it has been through `change`. */
export function mapChildren(node: Node, change: (child: Node, keyword: string) => Node): Node {
  const copy: Node = {};
  for (const [keyword, value] of Object.entries(node)) {
    const visit = (child: unknown): unknown =>
      typeof child === 'object' && child ? change(child as Node, keyword) : child;
    if (NAMED.has(keyword))
      copy[keyword] = Object.fromEntries(
        Object.entries(value as object).map(([name, child]) => [name, visit(child)]),
      );
    else if (NESTED.has(keyword)) copy[keyword] = Array.isArray(value) ? value.map(visit) : visit(value);
    else copy[keyword] = value;
  }
  return copy;
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  mapChildren(node, (child) => {
    children.push(child);
    return child;
  });
  return children;
}

export function pointerSteps(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** What a local `$ref` points at. */
export function targetOf(ref: string, root: Node): Node | undefined {
  if (!/^#(\/|$)/.test(ref)) return undefined;
  return pointerSteps(ref).reduce<Node | undefined>((node, step) => node?.[step] as Node | undefined, root);
}

/** The node with its `$ref`, if it has one, replaced by what that points at. */
export function resolved(node: Node, root: Node): Node {
  if (node.$ref === undefined) return node;
  const { $ref, ...beside } = node;
  return { ...targetOf($ref, root), ...beside };
}

export const choicesOf = (node: Node): Node[] | undefined => node.anyOf ?? node.oneOf;

export const valuesOf = (node: Node): Json[] | undefined =>
  node.const === undefined ? node.enum : [node.const];

export function jsonTypeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** The types that the node itself names, or that its values have. */
export function typesOf(node: Node): string[] | undefined {
  if (node.type !== undefined) return typeof node.type === 'string' ? [node.type] : node.type;
  const values = valuesOf(node);
  return values && [...new Set(values.map(jsonTypeOf))];
}

export function allowsNull(node: Node): boolean {
  return choicesOf(node)?.some(allowsNull) ?? typesOf(node)?.includes('null') ?? false;
}

export function withSentences(node: Node, sentences: readonly string[]): Node {
  if (sentences.length === 0) return node;
  const added = sentences.filter((sentence, index) => sentences.indexOf(sentence) === index).join(' ');
  const opening = node.description?.trim().replace(/(?<![.!?:。])$/, '.');
  return { ...node, description: node.description ? `${opening} ${added}` : added };
}
