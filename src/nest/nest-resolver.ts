import type { ApplicationConfig, ModuleRef } from '@nestjs/core';
import { isToolClass } from '../catalog/is-tool-class';
import type { Invocation, Resolver } from '../catalog/resolver';
import { unseenWrite } from '../catalog/unseen-write';
import type { Class } from '../domain/class';
import { ToolConfigError } from '../domain/errors';
import type { ToolContext } from '../domain/tool-context';
import { CallScopes } from './call-scopes';
import { EnhancedTool, type Surroundings } from './enhanced-tool';
import { GlobalGuards } from './global-guards';
import { nest, type InstanceWrapper, type Module } from './nest-parts';
import { classBehind, classOf, instanceIn, isSingleton, providedClass } from './providers';
import type { Selection } from './select-providers';
import { standInProblems } from './stand-in-problems';
import { reflectToolMethods } from './tool-method';
import type { ToolgateOptions } from './toolgate-options';

/** Gets a runner's classes from Nest, and runs their enhancers. */
export class NestResolver implements Resolver {
  readonly enforcesGuards = true;
  private readonly app: Surroundings;
  /** For each tool class, the other classes whose instances have been found fit to answer for it. */
  private readonly standIns = new Map<Class, WeakSet<Class>>();
  private readonly enhanced = new Map<Class, Map<string, EnhancedTool>>();

  /** `home` is the runner's own module, which builds the enhancers of ready instances. */
  constructor(
    private readonly selection: Selection,
    {
      guards = [],
      httpOnlyGuards = [],
      toRequest,
    }: Pick<ToolgateOptions, 'guards' | 'httpOnlyGuards' | 'toRequest'>,
    private readonly home: Module,
    problems: string[],
  ) {
    const config = home.getProviderByKey<ApplicationConfig>(nest.core.ApplicationConfig).instance;
    const moduleRef = () =>
      home.getProviderByKey<ModuleRef>(nest.core.ModuleRef as Class<ModuleRef>).instance;
    this.app = {
      guards: guardList('guards', guards, problems),
      globals: new GlobalGuards(config, guardList('httpOnlyGuards', httpOnlyGuards, problems)),
      scopes: new CallScopes(moduleRef, toRequest),
    };
    for (const source of selection.tools) {
      const target = typeof source === 'function' ? source : classOf(source);
      if (!isToolClass(target)) continue;
      const provider = selection.providers.get(target);
      for (const other of provider ? [provider.token, providedClass(provider)] : [])
        problems.push(...standInProblems(target, other));
      for (const { tool } of this.toolsOf(target, target).values()) {
        for (const { index } of tool.routeParameters.filter(({ trusted }) => trusted)) {
          problems.push(
            `${tool.label}: parameter ${index + 1} has a route decorator that a tool call can't fill, so the model would choose its value. Take @ToolCtx() and read its actor instead.`,
          );
        }
      }
    }
  }

  /** For when the app has all its global guards. Gives the problems with enhancers. */
  async prepare(): Promise<string[]> {
    const tools = [...this.enhanced.values()].flatMap((methods) => [...methods.values()]);
    return (await Promise.all(tools.map((tool) => tool.prepare()))).flat();
  }

  resolve(target: Class, context: ToolContext): object | Promise<object> {
    const provider = this.selection.providers.get(target) as InstanceWrapper;
    if (isSingleton(provider)) return provider.instance as object;
    return this.app.scopes.of(context).then(({ contextId }) => instanceIn(provider, contextId));
  }

  admit(invocation: Invocation): Promise<void> | undefined {
    return this.toolOf(invocation).admit(invocation);
  }

  refine(invocation: Invocation): unknown {
    return this.toolOf(invocation).refine(invocation);
  }

  around(invocation: Invocation, next: () => unknown): unknown {
    return this.toolOf(invocation).around(invocation, next);
  }

  /** A scoped factory or a proxy may give another class than its token. A subclass's own enhancers apply. */
  private toolOf({ toolClass, instance, method }: Invocation): EnhancedTool {
    const actual = classBehind(instance) ?? toolClass;
    if (actual !== toolClass) this.checkStandIn(toolClass, actual, instance);
    const target = actual.prototype instanceof toolClass ? actual : toolClass;
    return this.toolsOf(target, toolClass).get(method) as EnhancedTool;
  }

  private checkStandIn(toolClass: Class, actual: Class, instance: object): void {
    const fit = this.standIns.get(toolClass) ?? new WeakSet();
    if (fit.has(actual)) return;
    const problem = unseenWrite(toolClass, instance) ?? standInProblems(toolClass, actual)[0];
    if (problem) throw new ToolConfigError(problem);
    this.standIns.set(toolClass, fit.add(actual));
  }

  private toolsOf(target: Class, providedAs: Class): Map<string, EnhancedTool> {
    let tools = this.enhanced.get(target);
    if (!tools) {
      const module = this.selection.providers.get(providedAs)?.host ?? this.home;
      tools = new Map();
      for (const [method, tool] of reflectToolMethods(target))
        tools.set(method, new EnhancedTool(tool, module, this.app));
      this.enhanced.set(target, tools);
    }
    return tools;
  }
}

function guardList(option: string, list: unknown, problems: string[]): Surroundings['guards'] {
  const isGuard = (entry: unknown) =>
    typeof entry === 'function' || typeof Object(entry).canActivate === 'function';
  if (Array.isArray(list) && list.every(isGuard)) return list as Surroundings['guards'];
  problems.push(
    `\`${option}\` must be a list of guard classes or instances. A circular import leaves undefined in it.`,
  );
  return [];
}
