import { createHash } from 'node:crypto';
import type { Catalog } from '../catalog/catalog';
import type { Actor } from '../domain/actor';
import type { SystemPrompt, ToolDefinition } from '../domain/message';
import type { Setup } from '../domain/setup';
import type { InputSpec } from '../schema/input-spec';
import type { Store } from '../store/store';

export interface KnownSetup {
  readonly id: string;
  readonly setup: Setup;
  readonly offered: ReadonlyMap<string, ToolDefinition>;
}

/** The system prompts and tool lists that runs start with. Each is digested, stored and loaded once. */
export class Setups {
  private readonly byOffer = new WeakMap<readonly ToolDefinition[], Map<InputSpec | undefined, KnownSetup>>();
  private readonly byId = new Map<string, KnownSetup>();
  private readonly outputs = new Map<string, InputSpec>();

  constructor(
    private readonly catalog: Catalog,
    private readonly system: SystemPrompt | undefined,
    private readonly store: Store | undefined,
  ) {}

  /** What a run of this actor would start with today. It is in the store before it is given out. */
  async current(actor: Actor, output: InputSpec | undefined): Promise<KnownSetup> {
    const tools = this.catalog.definitions(actor, output);
    const byOutput = this.byOffer.get(tools) ?? new Map<InputSpec | undefined, KnownSetup>();
    const cached = byOutput.get(output);
    if (cached) return cached;

    const setup: Setup = {
      ...(this.system && { system: this.system }),
      tools,
      ...(output && { output: output.wire }),
    };
    const json = JSON.stringify(setup);
    const id = createHash('sha256').update(json).digest('hex');
    await this.store?.saveSetup(id, json);
    const known = this.remember(id, setup);
    this.byOffer.set(tools, byOutput.set(output, known));
    if (output) this.outputs.set(id, output);
    return known;
  }

  async load(id: string): Promise<KnownSetup> {
    const cached = this.byId.get(id);
    if (cached) return cached;
    const json = await this.store?.readSetup(id);
    if (json === undefined)
      throw new Error(`The store has lost the system prompt and tools that this run started with (${id}).`);
    return this.remember(id, JSON.parse(json) as Setup);
  }

  /** The typed answer's class, if this process has started a run with it. */
  outputOf(id: string): InputSpec | undefined {
    return this.outputs.get(id);
  }

  private remember(id: string, setup: Setup): KnownSetup {
    const offered = new Map(
      setup.tools.flatMap((tool) => ('input_schema' in tool ? [[tool.name, tool] as const] : [])),
    );
    const known = { id, setup, offered };
    this.byId.set(id, known);
    return known;
  }
}
