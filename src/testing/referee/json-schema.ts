import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020';
import { refuse } from '../api-error';
import { isRecord } from '../wire';

type Schema = Record<string, unknown>;

const PROPERTY_KEY = /^[a-zA-Z0-9_.-]{1,64}$/;
const OPTIONS = { strict: false, validateFormats: false, logger: false } as const;

let metaSchema: ValidateFunction | undefined;

/** What the API asks of every schema, strict or not. */
export function checkJsonSchema(schema: Schema, path: string): void {
  metaSchema ??= new Ajv2020(OPTIONS).getSchema('https://json-schema.org/draft/2020-12/schema')!;
  if (!(metaSchema(schema) as boolean)) {
    refuse(
      `${path}: JSON schema is invalid. It must match JSON Schema draft 2020-12: ${firstError(metaSchema)}`,
    );
  }
  checkPropertyKeys(schema, path);
}

export function checkExamples(schema: Schema, examples: unknown[], path: string): void {
  let fits: ValidateFunction;
  try {
    const unicodeRegExp = /\\\\[pPu]\{/.test(JSON.stringify(schema));
    fits = new Ajv2020({ ...OPTIONS, meta: false, validateSchema: false, unicodeRegExp }).compile(schema);
  } catch (error) {
    refuse(`${path}: The schema cannot be applied to the examples: ${(error as Error).message}`);
  }
  examples.forEach((example, at) => {
    if (!fits(example)) refuse(`${path}.${at}: Example does not match input_schema: ${firstError(fits)}`);
  });
}

/** The schemas directly inside one, each with its path. */
export function subschemas(schema: Schema, path: string): [schema: unknown, path: string][] {
  const groups = ['properties', '$defs', 'definitions', 'anyOf', 'allOf', 'oneOf', 'prefixItems'].flatMap(
    (keyword) =>
      Object.entries(schema[keyword] ?? {}).map(([key, inner]): [unknown, string] => [
        inner,
        `${path}.${keyword}.${key}`,
      ]),
  );
  if (schema.items !== undefined) groups.push([schema.items, `${path}.items`]);
  if (isRecord(schema.additionalProperties))
    groups.push([schema.additionalProperties, `${path}.additionalProperties`]);
  return groups;
}

function checkPropertyKeys(schema: unknown, path: string): void {
  if (!isRecord(schema)) return;
  if (!Object.keys(schema.properties ?? {}).every((key) => PROPERTY_KEY.test(key))) {
    refuse(`${path}.properties: Property keys should match pattern '${PROPERTY_KEY.source}'`);
  }
  for (const inner of subschemas(schema, path)) checkPropertyKeys(...inner);
}

function firstError({ errors }: ValidateFunction): string {
  return `${errors?.[0]?.instancePath} ${errors?.[0]?.message}`.trim();
}
