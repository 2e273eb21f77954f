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
import { classOf, instanceIn, isSingleton } from './providers';
import type { Selection } from './select-providers';
import { reflectToolMethods } from './tool-method';
import type { ToolgateOptions } from './toolgate-options';

/** Gets a runner's classes from Nest, and runs their enhancers. */
export class NestResolver implements Resolver {
  readonly enforcesGuards = true;
  private readonly app: Surroundings;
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
    return this.app.scopes.of(context).then(async ({ contextId }) => {
      const instance = await instanceIn(provider, contextId);
      const problem = provider.isNotMetatype && unseenWrite(target, instance);
      if (problem) throw new ToolConfigError(problem);
      return instance;
    });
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

  /** A scoped factory may give a subclass of its token, with guards of its own. */
  private toolOf({ toolClass, instance, method }: Invocation): EnhancedTool {
    const actual = classOf(instance);
    const target = actual && actual.prototype instanceof toolClass ? actual : toolClass;
    return this.toolsOf(target, toolClass).get(method) as EnhancedTool;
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
