import type { ValidatorOptions } from 'class-validator';
import { toolSetOf } from '../../decorators/tool-set';
import type { Class } from '../domain/class';
import { messageOf, ToolConfigError } from '../domain/errors';
import type { ToolDefinition } from '../domain/message';
import { encodeResult } from '../schema/result/encode-result';
import { exposeProblems } from '../schema/result/expose-problems';
import type { CatalogTool } from './catalog-tool';
import { exampleProblems } from './example-problems';
import { frozenJson } from './frozen-json';
import { lineage, markedMembers, type PlacedMark } from './marked-members';
import { optionProblems, TOOL_NAME } from './option-problems';
import { placementProblem } from './placement-problem';
import { readSignature } from './read-signature';
import { snakeCase } from './snake-case';

/** A tool with what only the catalog needs of it. */
export interface DeclaredTool extends CatalogTool {
  /** As sent when it is not strict. */
  readonly definition: ToolDefinition;
}

interface Source {
  readonly toolClass: Class;
  readonly instance: object | undefined;
  readonly validation: ValidatorOptions | undefined;
  readonly enforcesGuards: boolean;
}

/** The sound tools of one class. The others become problems. */
export function readTools(source: Source, problems: string[]): DeclaredTool[] {
  const className = source.toolClass.name || 'An anonymous class';
  const members = markedMembers(source.toolClass);
  if (members.size === 0) {
    problems.push(
      `${className} has no @Tool method. Add @Tool({ description }) to a method (with "experimentalDecorators": true in tsconfig.json), or take the class out of "tools".`,
    );
  }
  const set = toolSetOf(source.toolClass.prototype);
  const setProblems = set ? optionProblems('ToolSet', set.options) : [];
  problems.push(...setProblems.map((problem) => `${className}: ${problem}`));
  const prefix =
    set?.options && setProblems.length === 0 ? set.options.prefix.replace(/(?<![_-])$/, '_') : '';

  return [...members].flatMap(([key, marks]) => {
    const where = key === undefined ? className : `${className}.${String(key)}`;
    try {
      return [readTool(source, { where, key: String(key), marks, prefix })];
    } catch (error) {
      const found = error instanceof ToolConfigError ? error.problems : [messageOf(error)];
      problems.push(
        ...found.map((problem) => (problem.startsWith(where) ? problem : `${where}: ${problem}`)),
      );
      return [];
    }
  });
}

function readTool(
  { toolClass, instance, validation, enforcesGuards }: Source,
  { where, key, marks, prefix }: { where: string; key: string; marks: PlacedMark[]; prefix: string },
): DeclaredTool {
  const misplaced = placementProblem(marks);
  if (misplaced) throw new ToolConfigError(misplaced);
  const { options } = marks.find((mark) => mark.kind === 'Tool')!;
  const write = marks.find((mark) => mark.kind === 'Write')?.options;
  const problems = [
    ...optionProblems('Tool', options),
    ...(write === undefined ? [] : optionProblems('Write', write)),
  ];

  const name = options?.name ?? prefix + snakeCase(key);
  if (options?.name === undefined && !TOOL_NAME.test(name)) {
    problems.push(
      `"${name}" can't be a tool's name. Set @Tool({ name }) to 1 to 128 letters, digits, "_" or "-".`,
    );
  }
  if (!enforcesGuards && isGuarded(toolClass, key, marks)) {
    problems.push(
      'it has @UseGuards, which nothing would enforce here. Run it through ToolgateModule from toolgate/nest, or replace the guards with @Tool({ roles }) and a policy.',
    );
  }
  if (typeof options?.expose === 'function') problems.push(...exposeProblems(options.expose));

  let signature;
  try {
    signature = readSignature(
      { where, key, marks, prototype: toolClass.prototype, declared: options?.input },
      validation,
    );
  } catch (error) {
    if (!(error instanceof ToolConfigError)) throw error;
    problems.push(...error.problems);
  }
  if (!signature || problems.length > 0) throw new ToolConfigError(problems);

  const { input, parameters } = signature;
  const { expose, version, roles } = options;
  const description = options.description.trim().toWellFormed();
  const examples = options.examples?.length ? frozenJson(options.examples) : undefined;
  if (examples) problems.push(...exampleProblems(examples, input));
  if (problems.length > 0) throw new ToolConfigError(problems);

  return Object.freeze({
    name,
    description,
    where,
    toolClass,
    instance,
    method: key,
    parameters,
    input,
    // The digest is left until a write needs it.
    get shape() {
      return version === undefined ? input.shape : `${input.shape}:${version}`;
    },
    write: write && {
      summary: write.summary as ((input: unknown) => string) | undefined,
      idempotent: write.idempotent === true,
    },
    roles: roles && [...roles],
    untrusted: options.untrusted === true,
    timeoutMs: options.timeoutMs,
    deferred: options.defer === true,
    definition: frozenJson({
      name,
      description,
      input_schema: input.wire,
      input_examples: examples,
      defer_loading: options.defer || undefined,
    } as ToolDefinition),
    encode: (result: unknown, maxChars: number) => encodeResult(result, maxChars, expose),
  });
}

/** Nest marks the function itself, so a wrapper or an override hides the mark: every version of the method is looked at. */
function isGuarded(toolClass: Class, key: string, marks: readonly PlacedMark[]): boolean {
  const descriptors = [
    ...marks.map(({ site }) => site),
    ...lineage(toolClass.prototype).map((prototype) => Object.getOwnPropertyDescriptor(prototype, key)),
  ];
  return [toolClass, ...descriptors.map((site): unknown => typeof site === 'object' && site.value)].some(
    (target) => typeof target === 'function' && Reflect.getMetadata('__guards__', target)?.length > 0,
  );
}
