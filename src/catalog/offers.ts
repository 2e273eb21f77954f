import { hasAnyRole, type Actor } from '../domain/actor';
import { ToolConfigError } from '../domain/errors';
import type { Logger } from '../domain/logger';
import type { ToolDefinition } from '../domain/message';
import { printable } from '../domain/printable';
import type { InputSpec } from '../schema/input-spec';
import type { CatalogTool } from './catalog-tool';
import type { DeclaredTool } from './read-tools';
import { withSearch, type ServerTool } from './server-tool';
import { costOf, downgrades, neverStrict } from './strict-budget';

/**
 * `true` makes as many tools strict as the API's limits hold, `'require'` makes any other outcome an error, and `false` makes none strict.
 *
 * @example
 * const strict: StrictMode = 'require';
 */
export type StrictMode = boolean | 'require';

/** Which tools may be strict. Each refusal of the API moves one step down. */
const ALL = 2;
const WRITES = 1;
const NONE = 0;

const STILL_CHECKED = 'Every input is still validated before it is used.';
const NO_OUTPUT = {};

/** Decides what each actor is offered, and which of it is strict. */
export class Offers {
  private reach: number;
  private readonly roleLists: (readonly string[])[];
  private readonly reported = new Set<CatalogTool>();
  /** By typed answer, then by which of `roleLists` the actor satisfies. */
  private cache = new WeakMap<object, Map<string, readonly ToolDefinition[]>>();

  constructor(
    private readonly tools: readonly DeclaredTool[],
    private readonly serverTools: readonly ServerTool[],
    private readonly strict: StrictMode,
    private readonly logger: Logger,
  ) {
    this.reach = strict ? ALL : NONE;
    const lists = tools.flatMap(({ roles }) => (roles ? [roles] : []));
    this.roleLists = [...new Map(lists.map((roles) => [JSON.stringify(roles), roles])).values()];
  }

  /** Reports the downgrades of an actor who holds every role, or under `'require'` gives them as problems. */
  review(): readonly string[] {
    const left = this.downgrades(this.tools, undefined);
    if (this.strict === 'require') return unmet(left);
    this.report(left);
    return [];
  }

  definitions(actor: Actor, output?: InputSpec): readonly ToolDefinition[] {
    let key = '';
    for (const roles of this.roleLists) key += hasAnyRole(actor, roles) ? '1' : '0';
    let offers = this.cache.get(output ?? NO_OUTPUT);
    if (!offers) this.cache.set(output ?? NO_OUTPUT, (offers = new Map()));
    let offer = offers.get(key);
    if (!offer) offers.set(key, (offer = this.offer(actor, output)));
    return offer;
  }

  relax(refused: readonly ToolDefinition[], reason: string): boolean {
    const names = new Set(
      refused.flatMap((tool) => ('input_schema' in tool && tool.strict ? [tool.name] : [])),
    );
    if (this.strict === 'require' || names.size === 0) return false;
    const writes = this.tools.filter((tool) => tool.write && names.has(tool.name)).length;
    // The step follows from what was refused, so runs that report the same refusal take it once between them.
    const reach = writes < names.size ? WRITES : NONE;
    if (reach < this.reach) {
      this.reach = reach;
      this.cache = new WeakMap();
      const kept = reach === WRITES && writes > 0 ? 'only writes are' : 'these tools are no longer';
      this.logger.warn(
        `toolgate: the API refused the strict schemas of ${[...names].join(', ')} (${printable(reason)}). From now on ${kept} strict. ${STILL_CHECKED}`,
      );
    }
    return true;
  }

  private offer(actor: Actor, output: InputSpec | undefined): readonly ToolDefinition[] {
    const unfit = output && neverStrict(output);
    if (unfit) {
      throw new ToolConfigError(
        `"output" can't be a typed answer, whose schema must be strict: ${unfit}. Simplify the DTO.`,
      );
    }
    const visible = this.tools.filter(({ roles }) => !roles || hasAnyRole(actor, roles));
    const left = this.downgrades(visible, output);
    if (this.strict === 'require' && left.size > 0)
      throw new ToolConfigError(unmet(left, ' beside this "output"'));
    this.report(left);
    return Object.freeze([
      ...visible.map((tool) =>
        this.mayBeStrict(tool) && !left.has(tool)
          ? Object.freeze({ ...tool.definition, strict: true })
          : tool.definition,
      ),
      ...withSearch(this.serverTools, visible),
    ]);
  }

  private mayBeStrict(tool: CatalogTool): boolean {
    return this.reach >= (tool.write ? WRITES : ALL);
  }

  private downgrades(tools: readonly CatalogTool[], output: InputSpec | undefined) {
    return downgrades(
      tools.filter((tool) => this.mayBeStrict(tool)),
      {
        ...(output ? costOf(output) : { optional: 0, unions: 0 }),
        tools: this.serverTools.filter((tool) => tool.strict).length,
      },
    );
  }

  private report(left: ReadonlyMap<CatalogTool, string>): void {
    const news = [...left].filter(([tool]) => !this.reported.has(tool));
    if (news.length === 0) return;
    for (const [tool] of news) this.reported.add(tool);
    const lines = [...byReason(news)].map(
      ([reason, tools]) => `\n- ${tools.map(({ name }) => name).join(', ')}: ${reason}`,
    );
    const subject = news.length === 1 ? '1 tool is' : `${news.length} tools are`;
    this.logger.warn(`toolgate: ${subject} sent without strict mode. ${STILL_CHECKED}${lines.join('')}`);
  }
}

function byReason(left: Iterable<[CatalogTool, string]>): Map<string, CatalogTool[]> {
  const groups = new Map<string, CatalogTool[]>();
  for (const [tool, reason] of left) {
    if (!groups.get(reason)?.push(tool)) groups.set(reason, [tool]);
  }
  return groups;
}

function unmet(left: ReadonlyMap<CatalogTool, string>, circumstance = ''): string[] {
  return [...byReason(left)].map(
    ([reason, tools]) =>
      `${tools.map(({ where }) => where).join(', ')}: can't be strict${circumstance} (${reason}), and strict is 'require'. Simplify the input, offer fewer tools, or set strict: true.`,
  );
}
