import type { PlacedMark } from './marked-members';

/** Why a member's decorators can't make a tool of it, with the fix. */
export function placementProblem(marks: readonly PlacedMark[]): string | undefined {
  for (const mark of marks) {
    const problem = misplaced(mark, marks);
    if (problem) return problem;
  }
  if (marks.some(({ kind }) => kind === 'Tool')) return undefined;
  return `it has @${marks[0]?.kind} but no @Tool. Add @Tool({ description }) to the method.`;
}

function misplaced(mark: PlacedMark, all: readonly PlacedMark[]): string | undefined {
  const { kind, key, site, owner } = mark;
  if (mark.misuse === 'standard') {
    return `@${kind} was compiled as a standard (TC39) decorator. Set "experimentalDecorators" and "emitDecoratorMetadata" to true in tsconfig.json.`;
  }
  if (mark.misuse === 'uncalled') return `@${kind} lacks its brackets. Write @${kind}(...).`;
  const onParameter = kind === 'Arg' || kind === 'ToolCtx';
  if (key === undefined || onParameter !== (typeof site === 'number')) {
    return `@${kind} is in the wrong place. Put it on ${onParameter ? 'a parameter of a @Tool method' : 'each method that it is meant for'}.`;
  }
  if (mark.isStatic) return 'a tool is called on an instance, and this member is static. Remove "static".';
  if (typeof key === 'symbol') return 'a symbol names this method. Give it an ordinary name.';
  if (onParameter) return undefined;
  // A binding decorator turns a method into a getter, but only a method has a return type recorded.
  const isMethod =
    (typeof site === 'object' && typeof site.value === 'function') ||
    Reflect.hasOwnMetadata('design:returntype', owner, key);
  if (!isMethod) {
    return `@${kind} is on a property or a getter, whose parameters can't be read. Write it as a method: ${key}(...) { ... }.`;
  }
  const repeated = all.some((other) => other !== mark && other.kind === kind && other.owner === owner);
  return repeated ? `it has @${kind} twice. Keep one.` : undefined;
}
