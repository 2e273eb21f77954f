import type { CanActivate, FactoryProvider, ModuleMetadata } from '@nestjs/common';
import type { ToolSource } from '../catalog/build-catalog';
import type { Actor } from '../domain/actor';
import type { Class } from '../domain/class';
import type { ToolRunnerOptions } from '../runner/options';
import type { WorkerOptions } from '../runner/worker';

export type Guard = Class<CanActivate> | CanActivate;

/**
 * The runner's options, and what Nest adds to them.
 *
 * @example
 * const options: ToolgateOptions = { name: 'helpdesk', client, model, store, policy: RefundPolicy };
 */
export interface ToolgateOptions extends Omit<ToolRunnerOptions, 'tools' | 'resolver'> {
  /** Also takes a provider's token, and a module, which stands for its own tool providers. By default, every tool provider of the app. */
  readonly tools?: readonly (ToolSource | string | symbol)[];
  /** Guards for every tool, ahead of its own. This is how a global guard comes to apply to tools. */
  readonly guards?: readonly Guard[];
  /** Global guards that have nothing to check on a tool. */
  readonly httpOnlyGuards?: readonly Guard[];
  /** Fields to put on the request that guards and request-scoped providers get, such as your own `user`. */
  readonly toRequest?: (actor: Actor) => object | Promise<object>;
  /** A runner with a store runs a worker for as long as the app runs, unless this is false. */
  readonly worker?: boolean | WorkerOptions;
}

/**
 * How to get the options from other providers.
 *
 * @example
 * ToolgateModule.forRootAsync({ inject: [Pool], useFactory: (pool: Pool) => ({ ...options, store: postgresStore(pool) }) });
 */
export interface ToolgateAsyncOptions {
  /** The runner's name. `@InjectRunner(name)` needs it here, because it is looked up before the factory runs. */
  readonly name?: string;
  readonly imports?: ModuleMetadata['imports'];
  readonly inject?: FactoryProvider['inject'];
  readonly useFactory: FactoryProvider<ToolgateOptions>['useFactory'];
}
