import { mapChildren, resolved, type Node } from './node';

const REMARKS = new Set([
  'description',
  'title',
  'default',
  'examples',
  'deprecated',
  'id',
  '$comment',
  '$defs',
]);
const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

/** A schema's structure and rules: no description, default, name of a definition or order. */
export function schemaOutline(node: Node, root: Node = node, openRefs: string[] = []): Node {
  if (node.$ref !== undefined) {
    const depth = openRefs.indexOf(node.$ref);
    return depth >= 0
      ? { recursion: depth }
      : schemaOutline(resolved(node, root), root, [...openRefs, node.$ref]);
  }
  const own: Node = Object.fromEntries(Object.entries(node).filter(([keyword]) => !REMARKS.has(keyword)));
  if (node.properties) {
    const properties = Object.entries(node.properties).sort(byKey);
    own.properties = Object.fromEntries(properties);
    own.required = properties
      .filter(([key, child]) => node.required?.includes(key) || child.default !== undefined)
      .map(([key]) => key);
  }
  if (node.enum) own.enum = node.enum.map((value) => JSON.stringify(value)).sort();
  return mapChildren(Object.fromEntries(Object.entries(own).sort(byKey)), (child) =>
    schemaOutline(child, root, openRefs),
  );
}
