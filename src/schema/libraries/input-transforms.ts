import { TransformationType } from 'class-transformer';
import type { ExposeMetadata, TypeMetadata } from 'class-transformer';
import type { MetadataStorage } from 'class-transformer/types/MetadataStorage';
import { noteCarriedBy, type PropertyNote } from '../../../decorators/property-notes';
import type { Class } from '../../domain/class';
import { lineageOf } from '../lineage';

const { defaultMetadataStorage: storage } = require('class-transformer/cjs/storage') as {
  defaultMetadataStorage: MetadataStorage;
};
const { defaultOptions } = require('class-transformer/cjs/constants/default-options.constant') as {
  defaultOptions: object;
};
const tables = storage as unknown as Record<
  '_typeMetadatas' | '_transformMetadatas' | '_exposeMetadatas' | '_excludeMetadatas',
  Map<unknown, Map<string | undefined, unknown>>
>;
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
  return lineageOf(type)
    .flatMap((owner) =>
      [
        tables._typeMetadatas,
        tables._transformMetadatas,
        tables._exposeMetadatas,
        tables._excludeMetadatas,
      ].flatMap((table) => [...(table.get(owner)?.keys() ?? [])]),
    )
    .filter((name) => name !== undefined);
}

export function transformsOf(type: Class): (property: string) => PropertyTransforms {
  const exposedNames = new Set(storage.getExposedProperties(type, INBOUND));
  const excludedNames = new Set(storage.getExcludedProperties(type, INBOUND));
  const exposedOnly = storage.getStrategy(type) === 'excludeAll';
  return (property) => {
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
