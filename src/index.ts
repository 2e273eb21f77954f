export type { Actor } from './domain/actor';
export {
  RunAccessError,
  RunConflictError,
  RunFailedError,
  ToolConfigError,
  ToolFailure,
} from './domain/errors';
