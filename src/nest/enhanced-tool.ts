import type { CanActivate, ExceptionFilter, NestInterceptor, PipeTransform } from '@nestjs/common';
import type { Invocation } from '../catalog/resolver';
import type { Class } from '../domain/class';
import { messageOf, ToolConfigError, ToolFailure } from '../domain/errors';
import { applyFilters, settle } from './apply-filters';
import { applyPipes } from './apply-pipes';
import type { CallScope, CallScopes } from './call-scopes';
import { enhancerInstance, enhancerProvider, type EnhancerKind } from './enhancer-instances';
import { notingMetadataReads, uncheckedMarks, type GlobalGuards } from './global-guards';
import { nest, type Module } from './nest-parts';
import type { Bound, ToolMethod } from './tool-method';
import { showInput, showsInput } from './tool-request';
import { ToolResponse } from './tool-response';
import type { Guard } from './toolgate-options';

export interface Surroundings {
  readonly scopes: CallScopes;
  readonly globals: GlobalGuards;
  /** The runner's `guards` option. */
  readonly guards: readonly Guard[];
}

/** Runs one tool method's guards, pipes, interceptors and filters. */
export class EnhancedTool {
  private readonly guards: readonly Guard[];
  private readonly marksRead = new Set<unknown>();

  constructor(
    readonly tool: ToolMethod,
    private readonly module: Module,
    private readonly app: Surroundings,
  ) {
    this.guards = [...new Set([...app.guards, ...tool.guards])];
  }

  /** Builds the enhancers, and gives the problems that show before any call. */
  async prepare(): Promise<string[]> {
    const { tool } = this;
    const unchecked = this.guards.length === 0 ? this.unchecked() : undefined;
    const problems = unchecked ? [unchecked] : [];
    const kinds: [EnhancerKind, readonly unknown[]][] = [
      ['guard', this.guards],
      ['interceptor', tool.interceptors],
      ['pipe', [...tool.pipes, ...tool.routeParameters.flatMap(({ pipes }) => pipes)]],
      ['filter', tool.filters],
    ];
    for (const [kind, enhancers] of kinds) {
      for (const enhancer of enhancers) {
        if (typeof enhancer !== 'function') continue;
        await this.locate(enhancer as Class, kind).catch((error: unknown) => {
          problems.push(
            `The ${kind} ${enhancer.name} can't be built in ${this.module.name}: ${messageOf(error)}`,
          );
        });
      }
    }
    return problems;
  }

  admit(invocation: Invocation): Promise<void> | undefined {
    if (this.guards.length > 0) return this.filtered(invocation, (scope) => this.activate(invocation, scope));
    this.refuseIfUnchecked();
    return undefined;
  }

  refine(invocation: Invocation): unknown {
    const { pipes, routeParameters } = this.tool;
    if (pipes.length === 0 && routeParameters.length === 0) return invocation.input;
    return this.filtered(invocation, (scope) =>
      applyPipes(invocation, (index) => {
        const own = routeParameters.filter((parameter) => parameter.index === index);
        return this.instances<PipeTransform>([...pipes, ...own.flatMap((one) => one.pipes)], 'pipe', scope);
      }),
    );
  }

  around(invocation: Invocation, next: () => unknown): unknown {
    const { interceptors, filters } = this.tool;
    return interceptors.length === 0 && filters.length === 0 ? next() : this.intercept(invocation, next);
  }

  private async intercept(invocation: Invocation, next: () => unknown): Promise<unknown> {
    const { host, handler, interceptors } = this.tool;
    const scope = await this.scopeOf(invocation);
    const instances = await this.instances<NestInterceptor>(interceptors, 'interceptor', scope);
    const args = [scope.request, new ToolResponse()];
    const intercepted = nest.interceptors.intercept(
      instances,
      args,
      host,
      handler,
      async () => {
        this.refuseIfRewritten('An interceptor', invocation, scope);
        return next();
      },
      'http',
    );
    return settle(intercepted).catch((error: unknown) => this.filter(error, scope));
  }

  private async activate(invocation: Invocation, scope: CallScope): Promise<void> {
    const { tool, marksRead } = this;
    const instances = await this.instances<CanActivate>(this.guards, 'guard', scope);
    const guards = this.unchecked()
      ? instances.map((guard): CanActivate => ({
          canActivate: (context) => notingMetadataReads(marksRead, () => guard.canActivate(context)),
        }))
      : instances;
    // The type is 'http' because a guard may let through every type that it doesn't know.
    const args = [scope.request, new ToolResponse()];
    if (!(await nest.guards.tryActivate(guards, args, tool.host, tool.handler, 'http'))) {
      throw new nest.common.ForbiddenException('This user is not allowed to use this tool.');
    }
    this.refuseIfUnchecked();
    this.refuseIfRewritten('A guard', invocation, scope);
  }

  /** One that sets `body.ownerId = user.id` counts on it, and the handler would get the model's value instead. */
  private refuseIfRewritten(who: string, { input }: Invocation, { request }: CallScope): void {
    if (showsInput(request, input)) return;
    throw new ToolConfigError(
      `${who} of ${this.tool.label} changed the request's body, params or query, which the handler would not see. Change the input in a pipe, or read the actor from @ToolCtx().`,
    );
  }

  private unchecked(): string | undefined {
    const marks = this.tool.marks.filter((mark) => !this.marksRead.has(mark));
    const undecided = marks.length > 0 ? this.app.globals.undecided(this.guards) : [];
    return undecided.length > 0 ? uncheckedMarks(this.tool, marks, undecided) : undefined;
  }

  private refuseIfUnchecked(): void {
    const problem = this.unchecked();
    if (problem) throw new ToolConfigError(problem);
  }

  /** A filter may reword the refusal of a guard or a pipe, and never lift it. */
  private async filtered<T>(invocation: Invocation, work: (scope: CallScope) => Promise<T>): Promise<T> {
    const scope = await this.scopeOf(invocation);
    try {
      return await work(scope);
    } catch (error) {
      await this.filter(error, scope);
      throw error;
    }
  }

  /** toolgate's own errors already have their reader, which a catch-all filter would take from them. */
  private async filter(error: unknown, scope: CallScope): Promise<unknown> {
    if (error instanceof ToolFailure || error instanceof ToolConfigError) throw error;
    const filters = await this.instances<ExceptionFilter>(this.tool.filters, 'filter', scope);
    return applyFilters(error, filters, this.tool, scope.request);
  }

  private async scopeOf({ context, input }: Invocation): Promise<CallScope> {
    const scope = await this.app.scopes.of(context);
    showInput(scope.request, input);
    return scope;
  }

  private instances<T>(enhancers: readonly Bound<T>[], kind: EnhancerKind, scope: CallScope): Promise<T[]> {
    return Promise.all(
      enhancers.map(async (enhancer) => {
        if (typeof enhancer !== 'function') return enhancer;
        const found = await this.locate(enhancer as Class, kind);
        return 'instance' in found
          ? (found.instance as T)
          : enhancerInstance<T>(found.wrapper, scope.contextId);
      }),
    );
  }

  private async locate(
    enhancer: Class,
    kind: EnhancerKind,
  ): Promise<NonNullable<ReturnType<GlobalGuards['find']>>> {
    const guard = enhancer as Guard;
    const global = this.app.guards.includes(guard) ? this.app.globals.find(guard) : undefined;
    return global ?? { wrapper: await enhancerProvider(enhancer, kind, this.module) };
  }
}
