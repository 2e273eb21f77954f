import { refuse } from '../api-error';
import { isRecord } from '../wire';
import { subschemas } from './json-schema';
import { unsupportedInPattern } from './strict-pattern';

type Schema = Record<string, unknown>;

/** A schema's share of one request's limits. */
export interface StrictCost {
  optional: number;
  unions: number;
}

const KEYWORDS = new Set([
  'type',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'minItems',
  'enum',
  'const',
  'format',
  'pattern',
  'anyOf',
  'allOf',
  '$ref',
  '$defs',
  'definitions',
  '$schema',
  'default',
  'title',
  'description',
]);
const FORMATS = new Set<unknown>([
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

/** Refuses a valid JSON Schema that strict mode can't compile. */
export function strictCost(root: Schema, path: string): StrictCost {
  checkTree(root, path);
  return new CostCounter(root, path).costOf(root);
}

function checkTree(schema: unknown, path: string): void {
  const problem = isRecord(schema) ? problemOf(schema) : 'A boolean schema is not supported';
  if (problem) refuse(`${path}: ${problem}`);
  for (const inner of subschemas(schema as Schema, path)) checkTree(...inner);
}

function problemOf(schema: Schema): string | undefined {
  const types = [schema.type ?? []].flat() as string[];
  const forType = types.length > 0 ? `For '${types[0]}' type, ` : '';
  const stray = Object.keys(schema).find((keyword) => !KEYWORDS.has(keyword));
  if (stray) return `${forType}property '${stray}' is not supported`;
  if (!['type', 'anyOf', 'allOf', '$ref', 'enum', 'const'].some((keyword) => keyword in schema)) {
    return 'Schema type is missing. A schema that accepts any JSON value is not supported';
  }
  if (schema.anyOf && (schema.type || schema.properties))
    return "For 'anyOf', 'type' and 'properties' are not supported";
  if ((schema.allOf as unknown[] | undefined)?.some((part) => isRecord(part) && part.$ref)) {
    return "For 'allOf', '$ref' is not supported";
  }
  if (types.includes('object') && schema.additionalProperties !== false) {
    return "For 'object' type, 'additionalProperties' must be explicitly set to false";
  }
  if ((schema.minItems as number) > 1)
    return "For 'array' type, 'minItems' values other than 0 or 1 are not supported";
  if ('format' in schema && !FORMATS.has(schema.format)) {
    return `For 'string' type, format '${schema.format as string}' is not supported`;
  }
  if (schema.enum && Array.isArray(schema.type)) return "'enum' is not supported beside a list of types";
  if (
    [...((schema.enum ?? []) as unknown[]), schema.const].some(
      (value) => typeof value === 'object' && value !== null,
    )
  ) {
    return "'enum' and 'const' support only strings, numbers, booleans and null";
  }
  const feature = typeof schema.pattern === 'string' ? unsupportedInPattern(schema.pattern) : undefined;
  return feature && `Unsupported regex feature in pattern field: ${feature}`;
}

/** Counts a definition at each use, and walks it once. */
class CostCounter {
  readonly #known = new Map<Schema, StrictCost | 'counting'>();

  constructor(
    private readonly root: Schema,
    private readonly path: string,
  ) {}

  costOf(schema: Schema): StrictCost {
    const known = this.#known.get(schema);
    if (known === 'counting')
      refuse(`${this.path}: Circular reference detected. Recursive schemas are not supported`);
    if (known) return known;
    this.#known.set(schema, 'counting');

    const inUse = subschemas({ ...schema, $defs: {}, definitions: {} }, '').map(([inner]) => inner as Schema);
    if (schema.$ref !== undefined) inUse.push(this.#target(schema));
    const cost = { optional: 0, unions: 0 };
    for (const inner of inUse.map((part) => this.costOf(part))) {
      cost.optional += inner.optional;
      cost.unions += inner.unions;
    }
    const required = new Set(schema.required as string[] | undefined);
    for (const [key, property] of Object.entries((schema.properties ?? {}) as Record<string, Schema>)) {
      if (!required.has(key)) cost.optional++;
      if (this.#isUnion(property)) cost.unions++;
    }
    this.#known.set(schema, cost);
    return cost;
  }

  #isUnion(schema: Schema): boolean {
    if (schema.$ref !== undefined) return this.#isUnion(this.#target(schema));
    return schema.anyOf !== undefined || Array.isArray(schema.type);
  }

  #target(schema: Schema): Schema {
    const ref = schema.$ref as string;
    const [start, ...keys] = ref.split('/');
    let target: unknown = start === '#' ? this.root : undefined;
    for (const key of keys)
      target = (target as Schema | undefined)?.[key.replaceAll('~1', '/').replaceAll('~0', '~')];
    if (!isRecord(target)) refuse(`${this.path}: Reference '${ref}' does not name a part of this schema`);
    return target;
  }
}
