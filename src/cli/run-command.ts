import { parseArgs } from 'node:util';
import { messageOf, type ToolConfigError } from '../domain/errors';
import { printable } from '../domain/printable';
import { catalogTable } from './catalog-table';
import { findingsOf, RULES } from './findings';
import { loadCatalogs, type NamedCatalog } from './load-catalogs';

export interface Outcome {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: 0 | 1 | 2;
}

const USAGE = `Usage: toolgate check <module> [--json] [--ignore <what>]...

Shows the tools that a compiled module exports (classes, instances, a list of them, or a
ToolRunner), and flags what would mislead Claude or slip past the gate.

  --json           Print the tool definitions, as sent, instead of the table.
  --ignore <what>  Pass over a rule, a tool, or one tool:rule. May be repeated.

Rules: ${RULES.join(', ')}.

Exit code: 0 if all is well, 1 if anything was flagged, 2 if the module could not be checked.
`;

export async function runCommand(args: string[]): Promise<Outcome> {
  let parsed;
  try {
    parsed = parseArgs({
      args,
      allowPositionals: true,
      options: {
        json: { type: 'boolean' },
        ignore: { type: 'string', multiple: true },
        help: { type: 'boolean', short: 'h' },
      },
    });
  } catch (error) {
    return failure(2, [messageOf(error), '', USAGE]);
  }
  const { values, positionals } = parsed;
  if (values.help) return { stdout: USAGE, stderr: '', exitCode: 0 };
  const [command, path, ...extra] = positionals;
  if (command !== 'check' || !path || extra.length > 0) return failure(2, [USAGE]);

  try {
    return report(await loadCatalogs(path), values.json === true, values.ignore ?? []);
  } catch (error) {
    // By name, since the module's own runner may come from another copy of this package.
    if ((error as Error | undefined)?.name !== 'ToolConfigError') return failure(2, [messageOf(error)]);
    const { problems } = error as ToolConfigError;
    return failure(1, [
      'A runner with these tools would not start:',
      ...problems.map((problem) => `- ${problem}`),
    ]);
  }
}

function report(catalogs: readonly NamedCatalog[], json: boolean, ignored: readonly string[]): Outcome {
  const tools = catalogs.flatMap(({ tools }) => tools);
  const flagged = tools
    .flatMap(findingsOf)
    .filter(({ tool, rule }) => ![tool, rule, `${tool}:${rule}`].some((what) => ignored.includes(what)))
    .map(({ tool, rule, message }) => `- ${tool} [${rule}]: ${message}`);
  const exitCode = flagged.length > 0 ? 1 : 0;
  const verdict = flagged.length > 0 ? lines(['Flagged:', ...new Set(flagged)]) : 'Nothing flagged.\n';
  const [only, another] = catalogs;
  if (json) {
    const definitions = another
      ? Object.fromEntries(catalogs.map(({ name, definitions }) => [name, definitions]))
      : only?.definitions;
    return { stdout: `${JSON.stringify(definitions, null, 2)}\n`, stderr: exitCode ? verdict : '', exitCode };
  }
  const tables = catalogs.flatMap((catalog) => [
    ...(another ? [`${catalog.name}:`, ''] : []),
    ...catalogTable(catalog),
    '',
  ]);
  return { stdout: lines(tables) + verdict, stderr: '', exitCode };
}

function failure(exitCode: 1 | 2, text: readonly string[]): Outcome {
  return { stdout: '', stderr: lines(text.join('\n').trimEnd().split('\n')), exitCode };
}

function lines(text: readonly string[]): string {
  return text.map((line) => `${printable(line)}\n`).join('');
}
