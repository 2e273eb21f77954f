import { costOf, downgrades, STRICT_LIMITS, UNITS, type Budget } from '../catalog/strict-budget';
import type { ToolDefinition } from '../domain/message';
import type { NamedCatalog } from './load-catalogs';

const CHARS_A_TOKEN = 4;

const tokensOf = (definition: ToolDefinition) => Math.ceil(JSON.stringify(definition).length / CHARS_A_TOKEN);
const isStrict = (definition: ToolDefinition) => 'strict' in definition && definition.strict === true;
const isDeferred = (definition: ToolDefinition) =>
  'defer_loading' in definition && definition.defer_loading === true;

/** One line a tool, and the totals. */
export function catalogTable({ tools, definitions }: NamedCatalog): string[] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const spent = { tools: definitions.filter(isStrict).length, optional: 0, unions: 0 };
  const reasons = downgrades(tools, {
    ...spent,
    tools: definitions.filter((definition) => isStrict(definition) && !('input_schema' in definition)).length,
  });

  const rows = definitions.map((definition) => {
    const name = 'name' in definition ? definition.name : definition.type;
    const tool = byName.get(name);
    if (!tool) return [name, 'server', '-', '-', '-', '-'];
    const { optional, unions } = costOf(tool.input);
    if (isStrict(definition)) {
      spent.optional += optional;
      spent.unions += unions;
    }
    const share = (count: number, unit: keyof Budget) =>
      tool.input.strictness.possible ? `${count}/${STRICT_LIMITS[unit]}` : '-';
    return [
      name,
      [tool.write ? 'write' : 'read', ...(tool.deferred ? ['deferred'] : [])].join(', '),
      share(optional, 'optional'),
      share(unions, 'unions'),
      `~${tokensOf(definition)}`,
      isStrict(definition) ? 'yes' : `no: ${reasons.get(tool) ?? 'strict is off'}`,
    ];
  });

  const table = [['Tool', 'Kind', 'Optional', 'Unions', 'Tokens', 'Strict'], ...rows];
  const widths = table.reduce(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [0],
  );
  const used = (Object.keys(UNITS) as (keyof Budget)[]).map(
    (unit) => `${spent[unit]} of ${STRICT_LIMITS[unit]} ${UNITS[unit]}`,
  );
  const sent = definitions.filter((definition) => 'input_schema' in definition && !isDeferred(definition));
  return [
    ...table.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
    '',
    `Strict budget: ${used.join(', ')}.`,
    `Your tools add about ${sent.reduce((sum, definition) => sum + tokensOf(definition), 0)} tokens to each request, before caching.`,
  ];
}
