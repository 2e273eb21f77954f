import type { CatalogTool } from '../catalog/catalog-tool';
import type { Invocation } from '../catalog/resolver';
import { hasAnyRole } from '../domain/actor';
import { idempotencyKeyOf } from '../domain/call';
import { messageOf, ToolConfigError } from '../domain/errors';
import type { ToolContext } from '../domain/tool-context';
import type { Schema } from '../schema/input-spec';
import { failureOf, logHidden } from './failure-of';
import type { Shift } from './gate';
import { denied, invalid, LACKS_ROLE, NO_SUCH_TOOL, told, TOOL_REMOVED, type Settlement } from './settlement';
import { subscribed } from './subscribed';

/** Ends a call before its handler. */
export class Refusal {
  constructor(readonly settlement: Settlement) {}
}

/** The steps that a read and a write share, for one try at one call. */
export class Attempt {
  readonly context: ToolContext;
  private controller: AbortController | undefined;
  private instance: object | undefined;

  private constructor(
    readonly shift: Shift,
    readonly tool: CatalogTool,
    callId: string,
  ) {
    const { actor, id: runId } = shift.journal.state;
    // An AbortController costs more than the rest of a call, and few handlers ask for one.
    const signal = (): AbortSignal => (this.controller ??= new AbortController()).signal;
    this.context = {
      actor: Object.freeze({ ...actor, ...(actor.roles && { roles: Object.freeze([...actor.roles]) }) }),
      runId,
      callId,
      idempotencyKey: idempotencyKeyOf(runId, callId),
      get signal() {
        return signal();
      },
    };
  }

  static at(shift: Shift, callId: string, toolName: string): Attempt | Refusal {
    const tool = shift.gate.catalog.tools.get(toolName);
    if (tool?.roles && !hasAnyRole(shift.journal.state.actor, tool.roles)) return new Refusal(LACKS_ROLE);
    if (!shift.offered.has(toolName)) return new Refusal(NO_SUCH_TOOL);
    return tool ? new Attempt(shift, tool, callId) : new Refusal(TOOL_REMOVED);
  }

  get timeoutMs(): number {
    return this.tool.timeoutMs ?? this.shift.gate.limits.toolTimeoutMs;
  }

  get isCancelled(): boolean {
    return this.controller?.signal.aborted === true;
  }

  /** Whether the run's own definition of the tool, which may be from before a deploy, can still give a valid call. */
  get isExpressible(): boolean {
    const definition = this.shift.offered.get(this.tool.name);
    return (
      !!definition &&
      'input_schema' in definition &&
      this.tool.input.canBeExpressedBy(definition.input_schema as Schema)
    );
  }

  cancel(): void {
    (this.controller ??= new AbortController()).abort();
  }

  /** From the model's JSON to the handler's value: validation, then the resolver's guards and pipes. */
  async accept(raw: unknown, write: boolean): Promise<Invocation | Refusal> {
    const checked = await this.tool.input.check(raw);
    if (!checked.ok) return new Refusal(invalid(checked.problems, this.isExpressible));
    const invocation = await this.admit(checked.value, write);
    const { gate } = this.shift;
    if (invocation instanceof Refusal || !gate.resolver.refine) return invocation;
    try {
      return { ...invocation, input: await gate.resolver.refine(invocation) };
    } catch (error) {
      return this.refusal(error, (failure) => invalid([failure], true));
    }
  }

  async admit(input: unknown, write: boolean): Promise<Invocation | Refusal> {
    const { toolClass, method, parameters } = this.tool;
    const { resolver } = this.shift.gate;
    try {
      this.instance ??= this.tool.instance ?? (await resolver.resolve(toolClass, this.context));
      if (typeof (this.instance as Record<string, unknown> | undefined)?.[method] !== 'function') {
        throw new Error(`what it gave has no method ${method}`);
      }
    } catch (cause) {
      const failure = failureOf(this.shift.gate, cause);
      if (failure !== undefined) return new Refusal(denied(failure));
      const problem = `The resolver could not build ${toolClass.name}: ${messageOf(cause)}. Register it and its dependencies with your container.`;
      throw new ToolConfigError(problem, { cause });
    }
    const invocation = {
      toolClass,
      instance: this.instance,
      method,
      parameters,
      write,
      input,
      context: this.context,
    };
    try {
      if (resolver.admit) await resolver.admit(invocation);
      return invocation;
    } catch (error) {
      return this.refusal(error, denied);
    }
  }

  callHandler({ instance, method, parameters, input, context }: Invocation): unknown {
    const args = parameters.map((parameter) => {
      if (parameter.kind === 'context') return context;
      return parameter.kind === 'input' ? input : (input as Record<string, unknown>)[parameter.name];
    });
    return subscribed((instance as Record<string, (...args: unknown[]) => unknown>)[method]?.(...args));
  }

  succeeded(result: unknown): Settlement {
    return this.marked({
      outcome: 'succeeded',
      content: this.tool.encode(result, this.shift.gate.limits.maxResultChars),
    });
  }

  /** For an error after which nothing has changed. */
  failed(error: unknown): Settlement {
    const failure = failureOf(this.shift.gate, error);
    if (failure !== undefined) return this.refusedByHandler(failure);
    return told('failed', `The call failed with ${this.hide('failed', error)}. Nothing was changed.`);
  }

  refusedByHandler(failure: string): Settlement {
    return this.marked(told('failed', failure));
  }

  hide(what: string, error: unknown): string {
    const { toolClass, method } = this.tool;
    return logHidden(
      this.shift.gate.logger,
      `${toolClass.name}.${method} ${what}`,
      this.context.runId,
      error,
    );
  }

  private marked(settlement: Settlement): Settlement {
    return this.tool.untrusted ? { ...settlement, untrusted: true } : settlement;
  }

  private refusal(error: unknown, settlementOf: (failure: string) => Settlement): Refusal {
    const failure = failureOf(this.shift.gate, error);
    if (failure === undefined) throw error;
    return new Refusal(settlementOf(failure));
  }
}
