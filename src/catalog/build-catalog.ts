import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../domain/class';
import { messageOf } from '../domain/errors';
import type { Logger } from '../domain/logger';
import { inputOf } from '../schema/input-of';
import type { Catalog } from './catalog';
import { frozenJson } from './frozen-json';
import { Offers, type StrictMode } from './offers';
import { readTools, type DeclaredTool } from './read-tools';
import type { Resolver } from './resolver';
import { serverToolProblem, withSearch, type ServerTool } from './server-tool';
import { undecoratedWarner } from './undecorated-fields';

export type { StrictMode };

/**
 * One entry of a runner's `tools`: a class with `@Tool` methods, a ready instance of one, or one of Anthropic's server tools.
 *
 * @example
 * const tools: ToolSource[] = [Purchasing, new Calendar(db), { type: 'web_search_20260318', name: 'web_search' }];
 */
export type ToolSource = Class | ServerTool | object;

export interface CatalogOptions {
  readonly tools: readonly ToolSource[];
  readonly resolver: Resolver;
  readonly strict?: StrictMode | undefined;
  readonly validation?: ValidatorOptions | undefined;
  readonly logger: Logger;
}

/** Reflects and checks every tool. The catalog is only fit for use if nothing was added to `problems`. */
export function buildCatalog(options: CatalogOptions, problems: string[]): Catalog {
  const { strict = true, validation, logger } = options;
  const { declared, serverTools } = readSources(options, problems);
  if (![true, false, 'require'].includes(strict)) problems.push(`"strict" must be true, false or 'require'.`);

  const owners = new Map<string, string>();
  for (const { name, where } of [
    ...withSearch(serverTools, declared).map(({ name, type }) => ({ name, where: type })),
    ...declared,
  ]) {
    const first = owners.get(name);
    if (first === undefined) owners.set(name, where);
    else {
      problems.push(
        `${first} and ${where} are both named "${name}". Keep one, or tell them apart with @Tool({ name }) or @ToolSet({ prefix }).`,
      );
    }
  }

  const offers = new Offers(declared, serverTools, strict, logger);
  // A start that fails anyway has no use for a warning about part of its tools.
  if (problems.length === 0 || strict === 'require') problems.push(...offers.review());
  const warnOfUndecorated = undecoratedWarner(logger);
  if (problems.length === 0) warnOfUndecorated(declared.map(({ input }) => input));
  return {
    tools: new Map(declared.map((tool) => [tool.name, tool])),
    definitions: (actor, output) => offers.definitions(actor, output),
    relax: (refused, reason) => offers.relax(refused, reason),
    output(type) {
      const spec = inputOf(type, { validation });
      warnOfUndecorated([spec]);
      return spec;
    },
  };
}

function readSources({ tools, resolver, validation }: CatalogOptions, problems: string[]) {
  const declared: DeclaredTool[] = [];
  const serverTools: ServerTool[] = [];
  if (!Array.isArray(tools)) {
    problems.push(
      '"tools" must be a list of tool classes, instances or server tools, as in tools: [Purchasing].',
    );
    return { declared, serverTools };
  }
  const enforcesGuards = resolver.enforcesGuards === true;
  for (const source of new Set<unknown>(tools)) {
    const refuse = (problem: string) => problems.push(`tools[${tools.indexOf(source)}] ${problem}`);
    if (typeof source === 'function' && source.prototype) {
      const toolClass = source as Class;
      declared.push(...readTools({ toolClass, instance: undefined, validation, enforcesGuards }, problems));
      try {
        resolver.check?.(toolClass);
      } catch (error) {
        const message = messageOf(error);
        problems.push(
          message.startsWith(toolClass.name) ? message : `${toolClass.name} can't be built: ${message}`,
        );
      }
    } else if (source === undefined) {
      refuse('is undefined. Check its import: a circular one gives undefined.');
    } else if (typeof source !== 'object' || source === null || Array.isArray(source)) {
      refuse(
        'is not a class with @Tool methods, an instance of one, or a server tool. Pass one of those, and spread a list.',
      );
    } else if (isPlain(source)) {
      const problem = serverToolProblem(source);
      if (problem) refuse(problem);
      else serverTools.push(frozenJson(source as unknown as ServerTool));
    } else {
      const toolClass: Class = Object.getPrototypeOf(source).constructor;
      declared.push(...readTools({ toolClass, instance: source, validation, enforcesGuards }, problems));
    }
  }
  return { declared, serverTools };
}

function isPlain(value: object): value is Record<string, unknown> {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
