import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildCatalog, type ToolSource } from '../catalog/build-catalog';
import type { Catalog } from '../catalog/catalog';
import { CATALOG } from '../catalog/catalog-key';
import type { CatalogTool } from '../catalog/catalog-tool';
import { isToolClass } from '../catalog/is-tool-class';
import type { Class } from '../domain/class';
import { messageOf, ToolConfigError } from '../domain/errors';
import type { ToolDefinition } from '../domain/message';

/** A catalog as someone with every role is offered it. */
export interface NamedCatalog {
  readonly name: string;
  readonly tools: readonly CatalogTool[];
  readonly definitions: readonly ToolDefinition[];
}

type Export = [name: string, value: unknown];

/** A module's runners; failing that, its lists of tools; failing that, its tool classes and instances taken together. */
export async function loadCatalogs(path: string): Promise<NamedCatalog[]> {
  const exported = await exportsOf(path);
  const runners = exported.filter(([, value]) => CATALOG in Object(value));
  if (runners.length > 0)
    return runners.map(([name, runner]) => named(name, (runner as { [CATALOG]: Catalog })[CATALOG]));

  const lists = exported.filter(([, value]) => Array.isArray(value) && value.some(holdsTools));
  if (lists.length > 0) return lists.map(([name, list]) => named(name, catalogOf(list as ToolSource[])));

  const classes = [
    ...new Set(
      exported
        .map(([, value]) => value)
        .filter(holdsTools)
        .map(classOf),
    ),
  ];
  // An exported base class is there to be extended, and its tools are already in the subclass.
  const leaves = classes.filter((base) => !classes.some((other) => other.prototype instanceof base));
  if (leaves.length > 0) return [named(path, catalogOf(leaves))];
  throw new Error(
    `${path} exports no class with a @Tool method, no list of them and no ToolRunner. Export one of those.`,
  );
}

async function exportsOf(path: string): Promise<Export[]> {
  let file;
  try {
    file = createRequire(__filename).resolve(resolve(path));
  } catch {
    throw new Error(
      `There is no module at ${resolve(path)}. Give the path of a compiled file, such as dist/tools.js.`,
    );
  }
  let namespace: Record<string, unknown>;
  try {
    namespace = await import(pathToFileURL(file).href);
  } catch (error) {
    if ((error as Error | undefined)?.name === 'ToolConfigError') throw error;
    const hint = /\.[cm]?ts$/.test(file)
      ? '\nDecorators need a compiler: build first, and check the compiled file.'
      : '';
    throw new Error(`${path} failed to load: ${messageOf(error)}${hint}`, { cause: error });
  }
  // A CommonJS module's exports are all in `default`; Node only guesses at their names.
  const { default: main } = namespace;
  const inner = main && Object.getPrototypeOf(main) === Object.prototype ? Object.entries(main) : [];
  const names = new Map<unknown, string>();
  for (const [name, value] of [...Object.entries(namespace), ...inner]) {
    if (!names.has(value) || names.get(value) === 'default') names.set(value, name);
  }
  return [...names].map(([value, name]) => [name, value]);
}

function classOf(value: unknown): Class {
  return (typeof value === 'function' ? value : value?.constructor) as Class;
}

function holdsTools(value: unknown): boolean {
  return isToolClass(classOf(value));
}

function catalogOf(tools: readonly ToolSource[]): Catalog {
  const problems: string[] = [];
  const catalog = buildCatalog(
    {
      tools,
      // Nothing is called, and which container or guards the app has is not known here.
      resolver: {
        resolve: () => Promise.reject(new Error('toolgate check calls no tool.')),
        enforcesGuards: true,
      },
      // The table shows each downgrade.
      logger: { warn() {}, error() {} },
    },
    problems,
  );
  if (problems.length > 0) throw new ToolConfigError(problems);
  return catalog;
}

function named(name: string, catalog: Catalog): NamedCatalog {
  const tools = [...catalog.tools.values()];
  return {
    name,
    tools,
    definitions: catalog.definitions({ id: name, roles: tools.flatMap(({ roles }) => roles ?? []) }),
  };
}
