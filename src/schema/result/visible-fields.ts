import type { TypeMetadata } from 'class-transformer';
import { declaredClass, viewOf, type ClassView } from './class-view';

/** What the place where a value stands says about it. */
export interface Place {
  /** The class declared for it, by `expose` or `@Type`. */
  readonly declared: unknown;
  readonly discriminator?: NonNullable<TypeMetadata['options']>['discriminator'];
  /** Inside an `expose` class: nothing is shown unless it is `@Expose`d. */
  readonly exposedOnly: boolean;
}

type Fields = Record<string, unknown>;

/**
 * The fields of an object that the model may see, by the decorators of its own class and of the class declared for it.
 * `data` is what its `toJSON` gave, or else the object itself. Undefined when nothing of it may be seen.
 */
export function visibleFields(
  source: Fields,
  data: Fields,
  place: Place | undefined,
): Iterable<[name: string, value: unknown, place: Place | undefined]> | undefined {
  const { discriminator } = place ?? {};
  const subtype = discriminator?.subTypes.find(
    ({ name, value }) => source.constructor === value || source[discriminator.property] === name,
  );
  const declared = viewOf(subtype?.value ?? place?.declared);
  const own = [source, data].map((object) => viewOf(Object.getPrototypeOf(object)?.constructor));
  const views = [...new Set([...own, declared])].filter((view) => view !== undefined);
  const allowList = place?.exposedOnly ? (declared ?? views[0]) : undefined;
  if (place?.exposedOnly && !allowList?.exposed.size) return undefined;

  const isHidden = (key: string) =>
    views.some(
      (view) => view.hiddenKeys.has(key) || (view.closed && view !== allowList && !view.exposedKeys.has(key)),
    );
  const keys = allowList
    ? allowList.exposed.keys()
    : new Set([
        ...Object.keys(data),
        ...(data === source ? views.flatMap((view) => [...view.exposed.keys()]) : []),
      ]);

  return (function* () {
    if (discriminator && subtype && !isHidden(discriminator.property))
      yield [discriminator.property, subtype.name, undefined];
    for (const key of keys) {
      const alias = allowList?.exposed.get(key)?.name ?? key;
      const from = key in data || !(alias in data) ? key : alias;
      if (isHidden(from)) continue;
      let value =
        from in data || !allowList ? data[from] : Reflect.get(allowList.target.prototype, key, data);
      if (typeof value === 'function') continue;
      // A `toJSON` that changed or dropped the value has had the last word, and may have applied the transform itself.
      const untouched = data === source || value === source[from];
      let name = key;
      let inner: Place | undefined = allowList && { declared: undefined, exposedOnly: true };
      for (const view of views) {
        const field = view.fields.get(key);
        if (field?.transform && untouched && !inheritedBy(view, views))
          value = field.transform(value, source);
        if (field && field.name !== key && (!allowList || view === allowList)) name = field.name;
        const type = field?.type || view === allowList ? declaredClass(view, key, source) : undefined;
        if (!type || (allowList && view !== allowList && type === Object)) continue;
        const discriminator = field?.type?.options?.discriminator;
        // `@Type(() => Object)` says that the field is free-form, and shown whole.
        inner =
          type === Object && !discriminator
            ? undefined
            : { declared: type, discriminator, exposedOnly: !!allowList };
      }
      yield [allowList ? alias : name, value, inner];
    }
  })();
}

/** A subclass's view holds its parent's transforms, which must not apply twice. */
function inheritedBy(view: ClassView, views: readonly ClassView[]): boolean {
  return views.some((other) => other.target.prototype instanceof view.target);
}
