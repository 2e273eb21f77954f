import type { Catalog } from '../catalog/catalog';
import type { Resolver } from '../catalog/resolver';
import type { ToolFailure } from '../domain/errors';
import type { Logger } from '../domain/logger';
import type { ToolDefinition } from '../domain/message';
import type { RunEvent } from '../domain/run-event';
import type { Journal } from './journal';
import type { Policy } from './policy';

/** What all calls of one runner share. */
export interface Gate {
  readonly catalog: Catalog;
  readonly resolver: Resolver;
  readonly policy: Policy | undefined;
  readonly mapError: ((error: unknown) => ToolFailure | undefined) | undefined;
  readonly logger: Logger;
  readonly limits: {
    readonly toolTimeoutMs: number;
    readonly maxResultChars: number;
    readonly readConcurrency: number;
  };
  /** Whether the app wants to hear of each approval that opens. */
  readonly announces: boolean;
}

/** One owner's spell of work on a run. */
export interface Shift {
  readonly gate: Gate;
  readonly journal: Journal;
  /** The run's own definitions, which a deploy does not change. */
  offered: ReadonlyMap<string, ToolDefinition>;
  readonly signal: AbortSignal | undefined;
  /** On `signal`, leave the rest to another worker; otherwise the user has called it off. */
  readonly handsOver: boolean;
  readonly emit: ((event: RunEvent) => void) | undefined;
}
