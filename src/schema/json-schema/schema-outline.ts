import { mapChildren, resolved, type Node } from './node';

const REMARKS = new Set(['description', 'title', 'default', 'examples', 'deprecated', '$comment', '$defs']);
const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);

/** A schema's structure and rules: no description, default, name of a definition or order. */
export function schemaOutline(node: Node, root: Node = node, seen: string[] = []): Node {
  if (node.$ref !== undefined) {
    if (seen.includes(node.$ref)) return { seen: seen.indexOf(node.$ref) };
    seen.push(node.$ref);
    return schemaOutline(resolved(node, root), root, seen);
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
    schemaOutline(child, root, seen),
  );
}
