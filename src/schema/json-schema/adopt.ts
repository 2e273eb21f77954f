import { childrenOf, mapChildren, targetOf, typesOf, type Node } from './node';

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);

export const isPropertyKey = (key: string): boolean =>
  /^[a-zA-Z0-9_.-]{1,64}$/.test(key) && key !== '__proto__';
export const KEY_RULE = 'Claude takes only names of 1 to 64 letters, digits, "_", "." and "-"';

export function isUnicodePattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

export function unusablePatterns(node: Node): string[] {
  const own = typeof node.pattern === 'string' && !isUnicodePattern(node.pattern) ? [node.pattern] : [];
  return [...own, ...childrenOf(node).flatMap(unusablePatterns)];
}

/**
 * Takes in a schema that someone else wrote. An object that lists its properties and is silent about others is closed,
 * so that a misspelt name is an error and not a value that goes missing.
 */
export function adopt(node: Node, root: Node, complain: (problem: string) => void, partial = false): Node {
  const { $schema: _dialect, $id: _uri, id: _id, nullable, ...own } = node;
  const types = typesOf(own);
  for (const type of types ?? []) if (!TYPES.has(type)) complain(`"${type}" is not a JSON Schema type`);
  for (const key of Object.keys(own.properties ?? {}))
    if (!isPropertyKey(key)) complain(`it has a property "${key}", and ${KEY_RULE}`);
  if (own.$ref !== undefined && !targetOf(own.$ref, root))
    complain(`its $ref "${own.$ref}" can't be followed, so write that schema in place`);
  if (own.required !== undefined && !Array.isArray(own.required))
    complain('"required" must be a list of property names');
  if (own.enum !== undefined && !own.enum.length) complain('"enum" must list at least one value');
  for (const [keyword, value] of Object.entries(own)) {
    if (/^(m(in|ax)|exclusiveM|multipleOf)/.test(keyword) && typeof value !== 'number')
      complain(`"${keyword}" must be a number`);
  }
  if (Array.isArray(own.items)) complain('"items" must be one schema; a tuple takes "prefixItems"');
  const combined = Boolean(own.allOf || own.anyOf || own.oneOf);
  const adopted = mapChildren(own, (child, keyword) =>
    adopt(
      child,
      root,
      complain,
      ['allOf', 'not', 'if', 'then', 'else'].includes(keyword) ||
        (keyword.endsWith('Of') && Boolean(own.properties)),
    ),
  );
  if (own.properties && !partial && !combined) {
    adopted.type ??= 'object';
    adopted.additionalProperties ??= false;
  }
  return nullable === true ? orNull(adopted) : adopted;
}

export function orNull(node: Node): Node {
  if (node.$ref !== undefined) return { anyOf: [node, { type: 'null' }] };
  if (node.anyOf) return { ...node, anyOf: [...node.anyOf, { type: 'null' }] };
  const nullable = { ...node };
  if (node.type) nullable.type = [...new Set([node.type, 'null'].flat())];
  if (node.enum) nullable.enum = [...new Set([...node.enum, null])];
  return nullable;
}
