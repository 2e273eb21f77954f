import type { MetadataStorage } from 'class-transformer/types/MetadataStorage';

// class-transformer publishes its metadata and its default options nowhere else.
export const { defaultMetadataStorage: storage } = require('class-transformer/cjs/storage') as {
  defaultMetadataStorage: MetadataStorage;
};
export const { defaultOptions } = require('class-transformer/cjs/constants/default-options.constant') as {
  defaultOptions: object;
};
export const tables = storage as unknown as Record<
  '_typeMetadatas' | '_transformMetadatas' | '_exposeMetadatas' | '_excludeMetadatas',
  Map<unknown, Map<string | undefined, unknown>>
>;
