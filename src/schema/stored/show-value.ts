import type { Field } from '../../domain/call';
import type { Json } from '../../domain/json';
import { pathTo } from '../check/path';
import type { Layout } from './layout';
import { asTagged } from './stored-form';

type Place = Omit<Field, 'value'>;
type Entry = readonly [key: string, stored: Json, layout: Layout | undefined, declared: boolean];

const isUnset = (stored: Json): boolean => (stored as { $?: Json } | null)?.$ === 'undefined';

/** A stored value as plain JSON, and as one labelled field for each scalar in it. */
export function showValue(root: Json, rootLayout: Layout): { input: Json; fields: Field[] } {
  const fields: Field[] = [];

  function leaf(value: Json, place: Place, name?: string): Json {
    fields.push({ ...place, value: name ? `${name} (${JSON.stringify(value)})` : value });
    return value;
  }

  function list(items: Json[], layout: Layout | undefined, place: Place): Json {
    if (items.length === 0) return leaf([], place);
    return items.map((item, index) =>
      show(item, layout, { ...place, path: pathTo(place.path, index), label: `${place.label} ${index + 1}` }),
    );
  }

  function object(entries: Entry[], place: Place): Json {
    const present = entries.filter(([, stored]) => !isUnset(stored));
    if (present.length === 0) return place.path ? leaf({}, place) : {};
    return Object.fromEntries(
      present.map(([key, stored, layout, declared]) => {
        // A key that the model chose is data, and is quoted so that it can't pass for a label.
        const name = declared ? humanized(key) : JSON.stringify(key);
        const description = declared ? layout?.description : place.description;
        const inner = {
          path: pathTo(place.path, key),
          label: place.path ? `${place.label}: ${name}` : name,
          ...(description && { description }),
        };
        return [key, show(stored, layout, inner)];
      }),
    );
  }

  function show(stored: Json, layout: Layout | undefined, place: Place): Json {
    if (typeof stored !== 'object' || stored === null) return leaf(stored, place, layout?.names?.get(stored));
    if (Array.isArray(stored)) return list(stored, layout, place);
    const tagged = asTagged(stored);
    switch (tagged.$) {
      case 'undefined':
        return leaf(null, place);
      case 'regexp':
        return leaf(`/${tagged.value}/${tagged.flags}`, place);
      case 'set':
        return list(tagged.value, layout, place);
      case 'map':
        return tagged.value.every(([key]) => typeof key === 'string')
          ? object(
              tagged.value.map(([key, value]) => [key as string, value, layout, false]),
              place,
            )
          : list(tagged.value, layout, place);
      case 'object':
      case 'dictionary':
        return object(
          Object.entries(tagged.value).map(([key, value]) => {
            const inner = layout?.field?.(key);
            return [key, value, inner, inner !== undefined];
          }),
          place,
        );
      case 'instance': {
        const declared = layout?.classes?.get(tagged.as);
        // The class is a value too, even where class-transformer removes the discriminator that chose it.
        const own = Object.entries(tagged.value).filter(([, value]) => !isUnset(value));
        const values = {
          ...(layout?.tag !== undefined && { [layout.tag]: tagged.as }),
          ...Object.fromEntries(own),
        };
        return object(
          Object.entries(values).map(([key, value]) => [key, value, declared?.field(key), true]),
          place,
        );
      }
      default:
        return leaf(tagged.value, place);
    }
  }

  return { input: show(root, rootLayout, { path: '', label: 'Input' }), fields };
}

/** `orderId` and `order_id` become `Order ID`. */
function humanized(key: string): string {
  const words = key.match(/\p{Lu}{2,}(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}|\p{N}+/gu) ?? [key];
  const text = words
    .map((word) =>
      /^(id|url|uuid|iban|sku|vat)$/i.test(word)
        ? word.toUpperCase()
        : /^\p{Lu}{2}/u.test(word)
          ? word
          : word.toLowerCase(),
    )
    .join(' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
