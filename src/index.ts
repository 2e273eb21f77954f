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
