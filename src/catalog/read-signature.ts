import type { ValidatorOptions } from 'class-validator';
import { ToolConfigError } from '../domain/errors';
import { inputOf, inputOfArgs, type ArgDeclaration } from '../schema/input-of';
import type { InputSpec } from '../schema/input-spec';
import type { PlacedMark } from './marked-members';
import { optionProblems } from './option-problems';
import type { Parameter } from './resolver';

interface Method {
  readonly where: string;
  readonly key: string;
  readonly prototype: object;
  readonly marks: readonly PlacedMark[];
  /** `@Tool({ input })`. */
  readonly declared: object | undefined;
}

const SCALARS = new Set<unknown>([String, Number, Boolean, Date, Array, BigInt, Symbol]);
// A default value or a wrapper's `...args` hides parameters from `length`.
const HIDES_PARAMETERS = /^[^(]*\([^)]*(=|\.\.\.)/;
const WHO_IS_ASKING =
  "The model chooses every input, so for the caller's own id put @Tool on a thin method that passes ctx.actor.id from @ToolCtx().";
const NO_METADATA =
  'no type metadata was emitted, so its input is unknown. Set "emitDecoratorMetadata": true in tsconfig.json; ' +
  'under tsx or esbuild, which emit none, name the DTO with @Tool({ input: TheDto }) or use @Arg(name, { type }).';

/** What each parameter of a tool method gets, and the input that they make up. Throws `ToolConfigError`. */
export function readSignature(
  method: Method,
  validation: ValidatorOptions | undefined,
): { parameters: Parameter[]; input: InputSpec } {
  const { where, key, prototype, declared } = method;
  // An override that declares neither the tool nor a parameter anew keeps its parent's parameters.
  const owner = method.marks.find(({ kind }) => kind !== 'Write')?.owner;
  const marks = method.marks.filter((mark) => mark.owner === owner);
  const types: unknown[] | undefined = Reflect.getMetadata('design:paramtypes', prototype, key);
  const bodies = marks.flatMap(({ site }): (() => void)[] =>
    typeof site === 'object' && site.value ? [site.value] : [],
  );
  const count = Math.max(
    ...(types ? [types.length] : [0, ...bodies.map((body) => body.length)]),
    ...marks.map(({ site }) => (typeof site === 'number' ? site + 1 : 0)),
  );

  const problems: string[] = [];
  const args: ArgDeclaration[] = [];
  const parameters = Array.from({ length: count }, (_, index): Parameter => {
    const [mark, another] = marks.filter(({ site }) => site === index);
    const type = types?.[index];
    if (another)
      problems.push(`parameter ${index + 1} has both @${mark?.kind} and @${another.kind}. Keep one.`);
    if (mark?.kind === 'ToolCtx') return { kind: 'context' };
    if (mark?.kind !== 'Arg') return { kind: 'input', type: declared ?? type };
    const { name, options } = mark;
    problems.push(...optionProblems('Arg', options));
    if (typeof name !== 'string' || name === '') {
      problems.push(`the @Arg of parameter ${index + 1} needs a name first, as in @Arg('orderId', { ... }).`);
    } else if (args.some((arg) => arg.name === name)) {
      problems.push(`two parameters are @Arg('${name}'). Give each its own name.`);
    }
    args.push({ ...options, name, designType: type });
    return { kind: 'arg', name, type: typeof options?.type === 'function' ? options.type : type };
  });

  const unmarked = parameters.flatMap(({ kind }, index) => (kind === 'input' ? [index] : []));
  const dtoIndex = args.length === 0 ? unmarked.shift() : undefined;
  for (const index of unmarked) {
    problems.push(
      `parameter ${index + 1} has no decorator, and a tool takes one DTO or @Args. ` +
        `Add @ToolCtx() if it is the ToolContext; otherwise give every input an @Arg('name'), or move them all into one DTO. ${WHO_IS_ASKING}`,
    );
  }
  if (declared) {
    if (args.length > 0)
      problems.push('it has both @Tool({ input }) and @Arg parameters. Keep one of the two.');
    else if (dtoIndex === undefined) parameters.push({ kind: 'input', type: declared });
  } else if (dtoIndex !== undefined) {
    const problem = types ? dtoProblem(types[dtoIndex], dtoIndex + 1) : NO_METADATA;
    if (problem) problems.push(problem);
  } else if (
    !types &&
    args.length === 0 &&
    bodies.length > 0 &&
    bodies.every((body) => HIDES_PARAMETERS.test(String(body)))
  ) {
    problems.push(`${NO_METADATA} If it has no input, put @Tool below the decorator that wraps it.`);
  }
  if (problems.length > 0) throw new ToolConfigError(problems.map((problem) => `${where}: ${problem}`));

  const source = declared ?? (dtoIndex === undefined ? undefined : types?.[dtoIndex]);
  const input = source ? inputOf(source, { validation }) : inputOfArgs(args, where, { validation });
  return { parameters, input };
}

function dtoProblem(type: unknown, position: number): string | undefined {
  if (type === undefined) {
    return `the type of parameter ${position} is undefined, most likely through a circular import. Move the DTO to a file of its own.`;
  }
  if (typeof type !== 'function' || SCALARS.has(type)) {
    return `parameter ${position} is not a DTO class, so the model needs a name for it. Add @Arg('name') to it. ${WHO_IS_ASKING}`;
  }
  if (type.name !== 'Object' && type.name !== 'Function') return undefined;
  return (
    `parameter ${position} has no class at run time: it is an interface, a union, or a class brought in with "import type". ` +
    'Use a DTO class with a plain import, or name it with @Tool({ input: TheDto }). If it is the ToolContext, add @ToolCtx().'
  );
}
