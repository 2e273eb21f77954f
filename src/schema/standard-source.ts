import { isDeepStrictEqual } from 'node:util';
import { messageOf, ToolConfigError } from '../domain/errors';
import { whenReady, type InputSource } from './input-source';
import { adopt, isUnicodePattern } from './json-schema/adopt';
import { childrenOf, choicesOf, mapChildren, resolved, withSentences, type Node } from './json-schema/node';
import { limitsValue, sentenceOf } from './json-schema/requirements';
import { schemaOutline } from './json-schema/schema-outline';
import { isSteadyDefault } from './json-schema/steady-default';
import type { Layout } from './stored/layout';

type Step = PropertyKey | { readonly key: PropertyKey };
type Result = {
  readonly value?: unknown;
  readonly issues?:
    readonly { readonly message: string; readonly path?: readonly Step[] | undefined }[] | undefined;
};

/** The parts of Standard Schema and Standard JSON Schema that toolgate uses. */
export interface StandardSchema {
  readonly '~standard': {
    readonly vendor: string;
    readonly validate: (value: unknown) => Result | Promise<Result>;
    readonly jsonSchema?: {
      readonly input: (options: { readonly target: 'draft-2020-12' }) => Record<string, unknown>;
    };
  };
}

export function isStandardSchema(source: unknown): source is StandardSchema {
  return (
    typeof (source as Partial<StandardSchema> | null | undefined)?.['~standard']?.validate === 'function'
  );
}

export function standardSource({ '~standard': standard }: StandardSchema): InputSource {
  const given = jsonSchemaOf(standard);
  const schema = steadied(given, jsonSchemaOf(standard));
  return {
    schema,
    undecorated: [],
    layout: layoutOf([schema], schema),
    structure: () => structureOf(schema),
    outline: () => schemaOutline(given),
    convert: (input) =>
      whenReady(standard.validate(input), ({ value, issues = [] }) => ({
        value,
        problems: issues.map(({ message, path = [] }) => ({ at: path.map(stepOf), text: `: ${message}` })),
      })),
    furtherProblems: () => [],
    // A Standard Schema can't apply its rules without its transforms, and its output need not be a valid input.
    recheck: () => [],
  };
}

function stepOf(step: Step): string | number {
  const key = typeof step === 'object' ? step.key : step;
  return typeof key === 'number' ? key : String(key);
}

function jsonSchemaOf({ vendor, jsonSchema }: StandardSchema['~standard']): Node {
  const subject = `The ${vendor} schema`;
  if (!jsonSchema) {
    throw new ToolConfigError(
      `${subject} has no JSON Schema. Use a library version that implements Standard JSON Schema, such as zod 4.2 or later (not zod/mini), or a DTO class.`,
    );
  }
  let given: Node;
  try {
    given = JSON.parse(JSON.stringify(jsonSchema.input({ target: 'draft-2020-12' }))) as Node;
  } catch (cause) {
    throw new ToolConfigError(
      `${subject} can't be written as JSON Schema: ${messageOf(cause)}. Take a JSON value, such as an ISO date string, and transform it.`,
      { cause },
    );
  }
  const problems: string[] = [];
  const schema = adopt(resolved(given, given), given, (problem) =>
    problems.push(`${subject} can't be used: ${problem}.`),
  );
  if (schema.type !== 'object' || choicesOf(schema) || schema.allOf) {
    problems.push(
      `${subject} must describe one object, because a tool's input is one. Wrap it, as in z.object({ value: schema }).`,
    );
  }
  if (problems.length > 0) throw new ToolConfigError(problems);
  return schema;
}

/** Drops a default that differs from call to call, and puts into words a pattern that JSON Schema can't hold. */
function steadied(node: Node, again: Node): Node {
  const twins = childrenOf(again);
  const steady = mapChildren(node, (child) => steadied(child, twins.shift() ?? child));
  if (!isDeepStrictEqual(node.default, again.default) || !isSteadyDefault(node.default))
    delete steady.default;
  const { pattern, ...unpatterned } = steady;
  if (typeof pattern !== 'string') return steady;
  // zod spells out each named format as a long pattern too, which only costs tokens.
  if (typeof node.format === 'string' && /^(email|uuid|date|ipv4|ipv6)$/.test(node.format))
    return unpatterned;
  // Formats of zod's own, such as starts_with, only name the pattern.
  if (node.format !== 'date-time') delete steady.format;
  return isUnicodePattern(pattern)
    ? steady
    : withSentences(unpatterned, [sentenceOf(`match the regular expression /${pattern}/`)]);
}

/** The library checks values itself, perhaps after trimming or coercing them. */
function structureOf(node: Node): Node {
  const { oneOf, not: _not, if: _if, ...rest } = node;
  const kept = Object.entries(oneOf ? { ...rest, anyOf: oneOf } : rest).filter(
    ([keyword]) => !limitsValue(keyword),
  );
  return mapChildren(Object.fromEntries(kept), structureOf);
}

function layoutOf(nodes: Node[], root: Node): Layout {
  // Every form that a value here can take, and the forms of its items. The set grows while it is read.
  const reached = new Set(nodes);
  const forms: Node[] = [];
  for (const node of reached) {
    const form = resolved(node, root);
    forms.push(form);
    for (const inner of [...(choicesOf(form) ?? []), ...(form.items ? [form.items] : [])]) reached.add(inner);
  }
  return {
    description: nodes.includes(root) ? undefined : forms.find((form) => form.description)?.description,
    field(key) {
      const declared = forms.flatMap(({ properties = {} }): Node[] =>
        Object.hasOwn(properties, key) ? [properties[key] ?? {}] : [],
      );
      return declared.length > 0 ? layoutOf(declared, root) : undefined;
    },
  };
}
