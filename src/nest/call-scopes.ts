import type { ContextId, ModuleRef } from '@nestjs/core';
import type { Actor } from '../domain/actor';
import type { ToolContext } from '../domain/tool-context';
import { nest } from './nest-parts';
import { toolRequest, type ToolRequest } from './tool-request';
import type { ToolgateOptions } from './toolgate-options';

export interface CallScope {
  readonly request: ToolRequest;
  readonly contextId: ContextId;
}

/** Gives each call a request scope of its own, made from the run's actor alone. */
export class CallScopes {
  private readonly scopes = new WeakMap<ToolContext, Promise<CallScope>>();
  private readonly durableTrees = new WeakMap<ContextId, Map<string, ContextId>>();

  constructor(
    private readonly moduleRef: () => ModuleRef,
    private readonly toRequest: ToolgateOptions['toRequest'],
  ) {}

  of(context: ToolContext): Promise<CallScope> {
    const scope = this.scopes.get(context) ?? this.open(context);
    this.scopes.set(context, scope);
    return scope;
  }

  private async open(context: ToolContext): Promise<CallScope> {
    const request = Object.assign(toolRequest(context), await this.toRequest?.(context.actor));
    const contextId = this.contextIdFor(request, context.actor);
    Object.assign(request, contextId.payload);
    // So that the app's own ContextIdFactory.getByRequest(request) finds this scope.
    Object.defineProperty(request, nest.contextIdKey, { value: contextId });
    this.moduleRef().registerRequestByContextId(request, contextId);
    return { request, contextId };
  }

  /**
   * The app's strategy for durable providers may key on a header that no tool call has, and so put everyone in one tree.
   * Its trees are therefore split: by tenant where providers see only its payload, and otherwise by actor.
   */
  private contextIdFor(request: ToolRequest, actor: Actor): ContextId {
    const { ContextIdFactory } = nest.core;
    const contextId = ContextIdFactory.create();
    let proposed: ContextId;
    try {
      proposed = ContextIdFactory.getByRequest(request);
    } catch (error) {
      // The strategy's refusal stops only those calls that need a durable provider.
      proposed = {
        id: contextId.id,
        getParent() {
          throw error;
        },
      };
    }
    if (!proposed.getParent) return contextId;

    const byTenant = proposed.payload !== undefined && actor.tenant !== undefined;
    const owner = JSON.stringify(byTenant ? [actor.tenant] : [actor.tenant, actor.id, actor.roles]);
    contextId.payload = proposed.payload;
    contextId.getParent = (info) => {
      const tree = info.isTreeDurable ? proposed.getParent?.(info) : undefined;
      if (!tree || tree === proposed) return contextId;
      const owners = this.durableTrees.get(tree) ?? new Map<string, ContextId>();
      const own = owners.get(owner) ?? ContextIdFactory.create();
      this.durableTrees.set(tree, owners.set(owner, own));
      return own;
    };
    return contextId;
  }
}
