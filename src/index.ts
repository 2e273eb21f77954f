export type { Actor } from './domain/actor';
export {
  RunAccessError,
  RunConflictError,
  RunFailedError,
  ToolConfigError,
  ToolFailure,
} from './domain/errors';
export { memoryStore } from './store/memory-store';
export type { Store } from './store/store';
export { Arg, type ArgOptions } from '../decorators/arg';
export { Tool, type ToolOptions } from '../decorators/tool';
export { ToolCtx } from '../decorators/tool-ctx';
export { ToolSet, type ToolSetOptions } from '../decorators/tool-set';
export { Write, type WriteOptions } from '../decorators/write';
export type { StrictMode, ToolSource } from './catalog/build-catalog';
export type { Invocation, Resolver } from './catalog/resolver';
export { typediResolver } from './catalog/typedi-resolver';
export { ToolContent } from './schema/result/tool-content';
export { storeMigrations } from './store/sql/migrations';
export { postgresStore, type PostgresPool } from './store/sql/postgres-store';
export { sqliteStore, type SqliteDatabase } from './store/sql/sqlite-store';
export type { SqlStoreOptions } from './store/sql/tables';
