import { mapChildren, resolved, valuesOf, type Node } from '../json-schema/node';

/**
 * Rewrites nullable and discriminated unions so that only the branch the input chose is tried,
 * and its errors are not buried under those of the others. Also refuses integers that JSON parsing has rounded.
 */
export function withPointedUnions(node: Node, root: Node = node): Node {
  const rewritten = mapChildren(node, (child) => withPointedUnions(child, root));
  if (node.type?.includes('integer') && !node.type.includes('number')) {
    return { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER, ...rewritten };
  }
  const { anyOf, ...rest } = rewritten;
  if (!anyOf || rest.allOf || rest.if) return rewritten;
  const choices = anyOf.filter((choice) => choice.type !== 'null');
  const chosen = choices.length === 1 ? choices[0] : byTag(choices, root);
  if (!chosen) return rewritten;
  return choices.length < anyOf.length
    ? { ...rest, if: { type: 'null' }, else: chosen }
    : { ...rest, allOf: [chosen] };
}

function byTag(choices: Node[], root: Node): Node | undefined {
  const objects = choices.map((choice) => resolved(choice, root));
  for (const tag of objects[0]?.required ?? []) {
    const names = objects.map((object) =>
      object.required?.includes(tag) ? valuesOf(object.properties?.[tag] ?? {}) : undefined,
    );
    const all = names.flat();
    if (all.includes(undefined) || new Set(all).size < all.length) continue;
    return {
      type: 'object',
      required: [tag],
      properties: { [tag]: { enum: all as string[] } },
      allOf: choices.map((choice, index) => ({
        if: { not: { type: 'object', required: [tag], properties: { [tag]: { enum: names[index] } } } },
        else: choice,
      })),
    };
  }
  return undefined;
}
