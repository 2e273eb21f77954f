import { asSchema, pointerSteps, type Node } from '../json-schema/node';
import { kindOf, requirementOf } from '../json-schema/requirements';
import { compileMatcher, type Matcher, type Mismatch } from '../libraries/ajv';
import type { Steps } from './path';
import { withPointedUnions } from './pointed-unions';
import type { Problem } from './problems';

type Container = Record<string | number, unknown>;

/** Checks types, required and unknown properties and enums. Mends an enum value's letter case in place. */
export function structureCheck(structure: () => Node): (input: unknown) => Problem[] | undefined {
  let match: Matcher | undefined;
  return (input) => {
    match ??= compileMatcher(asSchema(withPointedUnions(structure())));
    let mismatches = match(input);
    // Mending a discriminator opens its branch, which may have more to mend.
    const mended = new Set<string>();
    while (mismatches && mendCase(input, mismatches, mended)) mismatches = match(input);
    return mismatches && telling(mismatches).map((mismatch) => problemOf(mismatch, input));
  };
}

/** Blanks the values that have problems, so that the rest can still be looked at. */
export function blank(input: unknown, problems: readonly Problem[]): void {
  for (const { at } of problems) put(input, at, undefined);
}

function put(input: unknown, at: Steps, value: unknown): void {
  const parent = at
    .slice(0, -1)
    .reduce((container, step) => (container as Container | undefined)?.[step], input);
  if (parent) (parent as Container)[at.at(-1) ?? ''] = value;
}

function stepsTo(pointer: string, input: unknown): Steps {
  let value = input;
  return pointerSteps(pointer).map((step) => {
    const inArray = Array.isArray(value);
    value = (value as Container)[step];
    return inArray ? Number(step) : step;
  });
}

function mendCase(input: unknown, mismatches: readonly Mismatch[], mended: Set<string>): boolean {
  const spellings = new Map<string, Set<unknown>>();
  for (const { keyword, data, schema, instancePath, propertyName } of mismatches) {
    if (propertyName !== undefined) continue;
    if (
      (keyword !== 'enum' && keyword !== 'const') ||
      typeof data !== 'string' ||
      !instancePath ||
      mended.has(instancePath)
    )
      continue;
    const lower = data.toLowerCase();
    const alike = [schema]
      .flat()
      .filter((value) => typeof value === 'string' && value.toLowerCase() === lower);
    spellings.set(instancePath, new Set([...(spellings.get(instancePath) ?? []), ...alike]));
  }
  const before = mended.size;
  for (const [pointer, [spelling, another]] of spellings) {
    if (spelling === undefined || another !== undefined) continue;
    put(input, stepsTo(pointer, input), spelling);
    mended.add(pointer);
  }
  return mended.size > before;
}

/** Drops what only repeats another mismatch: a conditional's summary, and each branch's view of a failed union. */
function telling(mismatches: readonly Mismatch[]): Mismatch[] {
  const isUnion = ({ keyword }: Mismatch): boolean => keyword === 'anyOf' || keyword === 'oneOf';
  const keyOf = (mismatch: Mismatch): string =>
    `${mismatch.instancePath}/${String(mismatch.params.missingProperty ?? mismatch.params.additionalProperty ?? mismatch.propertyName ?? '')}`;
  const unions = new Set(mismatches.filter(isUnion).map(({ instancePath }) => instancePath));
  const firsts = new Map<string, Mismatch>();
  for (const mismatch of mismatches) {
    if (
      mismatch.keyword === 'if' ||
      mismatch.keyword === 'propertyNames' ||
      (unions.has(mismatch.instancePath) &&
        !isUnion(mismatch) &&
        !/^(required|additionalProperties)$/.test(mismatch.keyword))
    )
      continue;
    if (!firsts.has(keyOf(mismatch))) firsts.set(keyOf(mismatch), mismatch);
  }
  return [...firsts.values()];
}

function problemOf(mismatch: Mismatch, input: unknown): Problem {
  const { keyword, data, params } = mismatch;
  const at = stepsTo(mismatch.instancePath, input);
  const node = mismatch.parentSchema as Node;
  if (mismatch.propertyName !== undefined) {
    return {
      at: [...at, mismatch.propertyName],
      text: ` is not allowed as a key, which must ${requirementOf(keyword, mismatch.schema) ?? `be ${kindOf(node)}`}`,
    };
  }
  if (keyword === 'required') {
    const key = params.missingProperty as string;
    const kind = kindOf(node.properties?.[key] ?? {});
    return { at: [...at, key], text: kind ? ` is required and must be ${kind}` : ' is required' };
  }
  if (keyword === 'additionalProperties') {
    const known = Object.keys(node.properties ?? {}).join(', ');
    return {
      at: [...at, params.additionalProperty as string],
      text: ` is not a known property (${known ? `known: ${known}` : 'there are none'})`,
    };
  }
  const requirement = requirementOf(keyword, mismatch.schema);
  if (requirement) return { at, text: ` must ${requirement}` };
  const kind = /^(type|enum|const|anyOf|oneOf)$/.test(keyword) && kindOf(node);
  if (!kind) return { at, text: ` ${mismatch.message}` };
  const inUnion = keyword.endsWith('Of') ? ', in one of the forms that its schema lists' : '';
  return { at, text: ` must be ${kind}${data === null ? ', not null' : inUnion}` };
}
