import { choicesOf, resolved, typesOf, valuesOf, type Node } from './node';

/** False only when it is certain that no value fits both schemas. */
export function overlap(earlierRoot: Node, currentRoot: Node): boolean {
  const assumed = new Set<string>();

  function meet(earlier: Node, current: Node): boolean {
    if (earlier.$ref !== undefined && current.$ref !== undefined) {
      const pair = `${earlier.$ref} ${current.$ref}`;
      if (assumed.has(pair)) return true;
      assumed.add(pair);
    }
    const [a, b] = [resolved(earlier, earlierRoot), resolved(current, currentRoot)];
    return (
      choicesOf(a)?.some((choice) => meet(choice, current)) ??
      choicesOf(b)?.some((choice) => meet(earlier, choice)) ??
      (valuesMeet(a, b) && sharedTypes(a, b).some((type) => meetAs(type, a, b)))
    );
  }

  function meetAs(type: string, a: Node, b: Node): boolean {
    if (type === 'array') return !(a.minItems || b.minItems) || meet(a.items ?? {}, b.items ?? {});
    if (type !== 'object') return true;
    return [...(a.required ?? []), ...(b.required ?? [])].every((key) => {
      const [inA, inB] = [propertyOf(a, key), propertyOf(b, key)];
      return inA && inB && meet(inA, inB);
    });
  }

  return meet(earlierRoot, currentRoot);
}

function propertyOf({ properties = {}, additionalProperties = true }: Node, key: string): Node | false {
  if (Object.hasOwn(properties, key)) return properties[key] ?? {};
  return additionalProperties === true ? {} : additionalProperties;
}

function sharedTypes(a: Node, b: Node): string[] {
  const [inA, inB] = [a, b].map((node) =>
    typesOf(node)?.map((type) => (type === 'integer' ? 'number' : type)),
  );
  return inA && inB ? inA.filter((type) => inB.includes(type)) : ['any'];
}

// Letter case is mended, so values that differ only in it still meet.
function valuesMeet(a: Node, b: Node): boolean {
  const [inA, inB] = [a, b].map((node) =>
    valuesOf(node)?.map((value) => JSON.stringify(value).toLowerCase()),
  );
  return !inA || !inB || inA.some((value) => inB.includes(value));
}
