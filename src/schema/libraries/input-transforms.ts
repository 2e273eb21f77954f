import { TransformationType } from 'class-transformer';
import type { ExposeMetadata, TypeMetadata } from 'class-transformer';
import { noteCarriedBy, type PropertyNote } from '../../../decorators/property-notes';
import type { Class } from '../../domain/class';
import { lineageOf } from '../lineage';
import { defaultOptions, storage, tables } from './class-transformer';

const INBOUND = TransformationType.PLAIN_TO_CLASS;

export type Transform = (value: unknown, source: object) => unknown;

/** What `plainToInstance` would do with one property, and what toolgate's own decorators noted of it. */
export interface PropertyTransforms {
  /** The name in the JSON. */
  readonly key: string;
  /** `@Expose`d, so transformed even when it is missing. */
  readonly exposed: boolean;
  readonly excluded: boolean;
  readonly type: TypeMetadata | undefined;
  readonly transform: Transform | undefined;
  readonly note: PropertyNote;
}

export function transformedProperties(type: Class): string[] {
  const names: string[] = [];
  const add = (_: unknown, name: string | undefined): unknown => name !== undefined && names.push(name);
  for (const owner of lineageOf(type)) {
    tables._typeMetadatas.get(owner)?.forEach(add);
    tables._transformMetadatas.get(owner)?.forEach(add);
    tables._exposeMetadatas.get(owner)?.forEach(add);
    tables._excludeMetadatas.get(owner)?.forEach(add);
  }
  return names;
}

export function transformsOf(
  type: Class,
  transformed: ReadonlySet<string>,
): (property: string) => PropertyTransforms {
  const exposedNames = new Set(storage.getExposedProperties(type, INBOUND));
  const excludedNames = new Set(storage.getExcludedProperties(type, INBOUND));
  const exposedOnly = storage.getStrategy(type) === 'excludeAll';
  return (property) => {
    if (!transformed.has(property)) {
      return {
        key: property,
        exposed: false,
        excluded: exposedOnly,
        type: undefined,
        transform: undefined,
        note: {},
      };
    }
    const expose: ExposeMetadata | undefined = storage.findExposeMetadata(type, property);
    const exposed = exposedNames.has(property);
    const all = storage.findTransformMetadatas(type, property, INBOUND);
    const steps = all.filter(({ options }) => !options?.groups?.length);
    const transform: Transform = (value, obj) =>
      steps.reduce(
        (value, { transformFn }): unknown =>
          transformFn({ value, key: property, obj, type: INBOUND, options: defaultOptions }),
        value,
      );
    return {
      key: (exposed && expose?.options.name) || property,
      exposed,
      excluded:
        excludedNames.has(property) || (exposedOnly && !exposed) || Boolean(expose?.options.groups?.length),
      type: storage.findTypeMetadata(type, property),
      transform: steps.length > 0 ? transform : undefined,
      note: Object.assign({}, ...all.map(({ transformFn }) => noteCarriedBy(transformFn))) as PropertyNote,
    };
  };
}
