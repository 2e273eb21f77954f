import { buildCatalog } from '../../src/catalog/build-catalog';

export const description = 'Does a thing.';
export const anyone = { id: 'u1' };

/** Builds a catalog whose classes need no container, and keeps what it reports. */
export function catalogOf(tools: any, options: object = {}) {
  const problems: string[] = [];
  const warnings: string[] = [];
  const logger = { warn: (message) => warnings.push(message), error: (message) => warnings.push(message) };
  const catalog = buildCatalog({ tools, resolver: { resolve: () => ({}) }, logger, ...options }, problems);
  const names = (actor: any = anyone) => catalog.definitions(actor).map((tool: any) => tool.name);
  const strict = (actor: any = anyone, output?) =>
    catalog
      .definitions(actor, output && catalog.output(output))
      .flatMap((tool: any) => (tool.strict ? [tool.name] : []));
  return { catalog, problems, warnings, names, strict };
}
