import type { ModulesContainer } from '@nestjs/core';
import { ToolConfigError } from '../domain/errors';
import { ToolRunner } from '../runner/tool-runner';
import type { Worker } from '../runner/worker';
import { deferredRunner } from './deferred-runner';
import { httpFailure } from './http-failure';
import { nestLogger } from './nest-logger';
import type { Module } from './nest-parts';
import { NestResolver } from './nest-resolver';
import { selectProviders, type Selection } from './select-providers';
import type { ToolgateOptions } from './toolgate-options';

const USE_LATER = 'A constructor or factory may keep the runner; call it from onModuleInit onwards.';

/** One runner's life in an app. The runner is built at its first use, or else when the app starts. */
export class RunnerHost {
  readonly runner = deferredRunner(
    () => this.build(),
    (work) => this.track(work),
  );
  private options: ToolgateOptions | undefined;
  private built: { readonly runner: ToolRunner; readonly selection: Selection } | undefined;
  private resolver: NestResolver | undefined;
  private worker: Worker | undefined;
  private readonly working = new Set<Promise<unknown>>();

  constructor(
    readonly registeredAs: string | undefined,
    private readonly module: Module,
    private readonly modules: ModulesContainer,
  ) {}

  get name(): string | undefined {
    return this.registeredAs ?? this.options?.name;
  }

  configure(options: ToolgateOptions): void {
    this.options = options;
  }

  async problems(): Promise<string[]> {
    if (!this.options) {
      return [
        "ToolgateModule.forRootAsync got no options. Its factory must return them, and can't inject a request-scoped provider.",
      ];
    }
    const problems = this.missedByEarlyUse(this.options);
    try {
      this.build();
    } catch (error) {
      if (!(error instanceof ToolConfigError)) throw error;
      problems.push(...error.problems);
    }
    return [...problems, ...((await this.resolver?.prepare()) ?? [])];
  }

  start(): void {
    const { store, worker = true } = this.options ?? {};
    if (store && worker) this.worker ??= this.build().startWorker(worker === true ? {} : worker);
  }

  /** Runs that the app started count too: one whose client has left is known to nobody else. */
  async stop(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    await Promise.all([worker?.stop(), Promise.allSettled(this.working)]);
  }

  private track(work: Promise<unknown>): Promise<unknown> {
    this.working.add(work);
    return work.finally(() => this.working.delete(work));
  }

  private build(): ToolRunner {
    if (this.built) return this.built.runner;
    if (!this.options)
      throw new ToolConfigError(`ToolRunner was used before its options were ready. ${USE_LATER}`);

    const { tools: _, guards, httpOnlyGuards, toRequest, worker: __, mapError, ...options } = this.options;
    const problems: string[] = [];
    if (options.name !== undefined && options.name !== this.name) {
      problems.push(
        `forRootAsync is named "${this.name}", but its factory says "${options.name}". Keep one of the two.`,
      );
    }
    const selection = selectProviders(this.options, this.modules, problems);
    this.resolver = new NestResolver(selection, { guards, httpOnlyGuards, toRequest }, this.module, problems);
    try {
      const runner = new ToolRunner({
        ...options,
        name: this.name,
        tools: selection.tools,
        resolver: this.resolver,
        logger: options.logger ?? nestLogger(this.name),
        mapError: (error) => mapError?.(error) ?? httpFailure(error),
      });
      if (problems.length === 0) return (this.built = { runner, selection }).runner;
    } catch (error) {
      if (!(error instanceof ToolConfigError)) throw error;
      problems.push(...error.problems);
    }
    throw new ToolConfigError(problems);
  }

  /** What a factory provides is unknown until it has run. */
  private missedByEarlyUse(options: ToolgateOptions): string[] {
    const early = this.built?.selection;
    if (!early) return [];
    const problems: string[] = [];
    for (const [target, provider] of selectProviders(options, this.modules, problems).providers) {
      if (early.providers.get(target) !== provider) {
        problems.push(
          `ToolRunner was used before ${target.name} was provided, and so lacks it. ${USE_LATER}`,
        );
      }
    }
    return problems;
  }
}
