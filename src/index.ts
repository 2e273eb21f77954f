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
export type { ClaudeClient, RequestParams } from './claude/connect-claude';
export type { Approval, Vote } from './domain/approval';
export type { Call, Field, Outcome, UnknownOutcome } from './domain/call';
export type { Logger } from './domain/logger';
export type { Message, ToolDefinition } from './domain/message';
export type { Page } from './domain/page';
export type { Run, RunStatus } from './domain/run';
export type { RunEvent } from './domain/run-event';
export type { ToolContext } from './domain/tool-context';
export type { Usage } from './domain/usage';
export { Verdict } from './domain/verdict';
export type { Policy, PolicyCall, PolicyObject } from './gate/policy';
export { terminalPolicy } from './gate/terminal-policy';
export type { JournalEvent } from './journal/journal-event';
export type { Admin, Reconciliation } from './runner/admin';
export type { ResumeOptions, RunOptions, SendOptions } from './runner/call-options';
export type { PageOptions } from './runner/check-arguments';
export type { ApprovalsOptions } from './runner/decisions';
export type { Limits, ToolRunnerOptions } from './runner/options';
export { ToolRunner } from './runner/tool-runner';
export type { Worker, WorkerOptions } from './runner/worker';
export { Describe } from '../decorators/describe';
export { JsonSchema } from '../decorators/json-schema';
export { printable } from './domain/printable';
