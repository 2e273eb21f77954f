import { ToolConfigError } from '../../domain/errors';
import type { Json } from '../../domain/json';
import type { Layout } from './layout';
import { asTagged } from './stored-form';

export function restoreValue(stored: Json, layout: Layout | undefined): unknown {
  if (typeof stored !== 'object' || stored === null) return stored;
  const item = (child: Json): unknown => restoreValue(child, layout);
  if (Array.isArray(stored)) return stored.map(item);
  const tagged = asTagged(stored);
  switch (tagged.$) {
    case 'undefined':
      return undefined;
    case 'number':
      return Number(tagged.value);
    case 'bigint':
      return BigInt(tagged.value);
    case 'date':
      return new Date(tagged.value);
    case 'buffer':
      return Buffer.from(tagged.value, 'base64');
    case 'bytes':
      return new Uint8Array(Buffer.from(tagged.value, 'base64'));
    case 'url':
      return new URL(tagged.value);
    case 'regexp':
      return new RegExp(tagged.value, tagged.flags);
    case 'set':
      return new Set(tagged.value.map(item));
    case 'map':
      return new Map(tagged.value.map(([key, value]) => [item(key), item(value)]));
    case 'object':
      return withFields(Object.prototype, tagged.value, layout);
    case 'dictionary':
      return withFields(null, tagged.value, layout);
    case 'instance': {
      const declared = layout?.classes?.get(tagged.as);
      if (!declared)
        throw new ToolConfigError(
          'A stored input holds an instance of a class that its DTO no longer declares there.',
        );
      return withFields(declared.type.prototype as object, tagged.value, declared);
    }
  }
}

/** Runs no constructor and no setter: either could add a value that nobody was shown. */
function withFields(
  prototype: object | null,
  fields: Record<string, Json>,
  layout: Pick<Layout, 'field'> | undefined,
): object {
  const object = Object.create(prototype) as object;
  for (const [key, stored] of Object.entries(fields)) {
    const value = restoreValue(stored, layout?.field?.(key));
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  }
  return object;
}
