import type { InputSpec } from '../schema/input-spec';
import type { CatalogTool } from './catalog-tool';

export interface Budget {
  readonly tools: number;
  readonly optional: number;
  readonly unions: number;
}

/** What one request holds, summed over its strict tools and its typed answer. */
export const STRICT_LIMITS: Budget = Object.freeze({ tools: 20, optional: 24, unions: 16 });

export const UNITS = {
  tools: 'strict tools',
  optional: 'optional properties',
  unions: 'union-typed properties',
} as const;

/** Why a schema can't be strict even with a request to itself. */
export function neverStrict({ strictness }: InputSpec): string | undefined {
  if (!strictness.possible) return strictness.reason;
  const over = (['optional', 'unions'] as const).find((unit) => strictness[unit] > STRICT_LIMITS[unit]);
  return over && `it has ${strictness[over]} ${UNITS[over]}, and a request holds ${STRICT_LIMITS[over]}`;
}

export function costOf({ strictness }: InputSpec): Budget {
  return strictness.possible ? { tools: 1, ...strictness } : { tools: 0, optional: 0, unions: 0 };
}

/** Spends what `taken` leaves on writes first, then on the cheapest tools. Gives each tool left out, with the reason. */
export function downgrades(tools: readonly CatalogTool[], taken: Budget): Map<CatalogTool, string> {
  const units = Object.keys(UNITS) as (keyof Budget)[];
  const spent = { ...taken };
  const left = new Map<CatalogTool, string>();
  const queue = tools
    .map((tool) => {
      const cost = costOf(tool.input);
      return {
        tool,
        cost,
        share: cost.optional * STRICT_LIMITS.unions + cost.unions * STRICT_LIMITS.optional,
      };
    })
    .sort(
      (a, b) =>
        Number(!a.tool.write) - Number(!b.tool.write) ||
        a.share - b.share ||
        Number(a.tool.deferred) - Number(b.tool.deferred),
    );
  for (const { tool, cost } of queue) {
    const full = units.find((unit) => spent[unit] + cost[unit] > STRICT_LIMITS[unit]);
    const reason =
      neverStrict(tool.input) ??
      (full && `past the limit of ${STRICT_LIMITS[full]} ${UNITS[full]} in a request`);
    if (reason) left.set(tool, reason);
    else for (const unit of units) spent[unit] += cost[unit];
  }
  return left;
}
