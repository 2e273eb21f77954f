import { TransformationType, type ExposeMetadata, type TypeMetadata } from 'class-transformer';
import type { Class } from '../../domain/class';
import { storage } from '../libraries/class-transformer';
import { designTypeOf } from '../libraries/design-type';
import { lineageOf } from '../lineage';

/** What class-transformer's decorators say of one property on its way out. */
export interface FieldView {
  /** The key that it is sent under. */
  readonly name: string;
  readonly transform: ((value: unknown, obj: object) => unknown) | undefined;
  readonly type: TypeMetadata | undefined;
}

/** What class-transformer's decorators say of a class on its way out. */
export interface ClassView {
  readonly target: Class;
  /** `@Exclude()` is on the class or an ancestor: only `exposed` is shown. */
  readonly closed: boolean;
  /** By property. */
  readonly exposed: ReadonlyMap<string, FieldView>;
  /** Every decorated property. */
  readonly fields: ReadonlyMap<string, FieldView>;
  /** These two hold each property under its own name and the one that it is sent under. */
  readonly hiddenKeys: ReadonlySet<string>;
  readonly exposedKeys: ReadonlySet<string>;
}

const views = new WeakMap<object, ClassView | undefined>();

/** Undefined for a class that class-transformer knows nothing of. */
export function viewOf(target: unknown): ClassView | undefined {
  if (typeof target !== 'function' || !target.prototype) return undefined;
  if (!views.has(target)) views.set(target, readView(target as Class));
  return views.get(target);
}

function readView(target: Class): ClassView | undefined {
  const lineage = lineageOf(target);
  const tables = storage as unknown as Record<string, Map<unknown, Map<string | undefined, unknown>>>;
  const decorated = [
    '_exposeMetadatas',
    '_excludeMetadatas',
    '_typeMetadatas',
    '_transformMetadatas',
  ].flatMap((table) => lineage.flatMap((link) => [...(tables[table]?.get(link)?.keys() ?? [])]));
  if (decorated.length === 0) return undefined;

  const out = TransformationType.CLASS_TO_PLAIN;
  const excluded = new Set(storage.getExcludedProperties(target, out));
  const shown = new Set(storage.getExposedProperties(target, out));
  const fields = new Map<string, FieldView>();
  const exposed = new Map<string, FieldView>();
  const hiddenKeys = new Set<string>();
  const exposedKeys = new Set<string>();
  for (const key of new Set(decorated)) {
    if (key === undefined) continue;
    const expose: ExposeMetadata | undefined = storage.findExposeMetadata(target, key);
    const transforms = storage
      .findTransformMetadatas(target, key, out)
      .filter(({ options }) => !options?.groups?.length);
    const field: FieldView = {
      name: (shown.has(key) && expose?.options.name) || key,
      type: storage.findTypeMetadata(target, key),
      transform:
        transforms.length === 0
          ? undefined
          : (start, obj) =>
              transforms.reduce(
                (value, { transformFn }) => transformFn({ value, key, obj, type: out, options: {} }),
                start,
              ),
    };
    fields.set(key, field);
    // A field exposed to a group is for that group alone, and the model is in none.
    if (excluded.has(key) || expose?.options.groups?.length) hiddenKeys.add(key).add(field.name);
    else if (shown.has(key)) {
      exposed.set(key, field);
      exposedKeys.add(key).add(field.name);
    }
  }
  const strategy = lineage.map((link) => storage.getStrategy(link)).findLast((found) => found !== 'none');
  return { target, closed: strategy === 'excludeAll', exposed, fields, hiddenKeys, exposedKeys };
}

/** The class that `@Type`, or else the declared type, gives a property. */
export function declaredClass(view: ClassView, key: string, object: object): unknown {
  const type = view.fields.get(key)?.type;
  if (type?.typeFunction) return type.typeFunction({ newObject: {}, object, property: key });
  const reflected = designTypeOf(view.target, key).type;
  return viewOf(reflected) && reflected;
}
