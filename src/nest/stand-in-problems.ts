import { markedMembers } from '../catalog/marked-members';
import type { Class } from '../domain/class';
import { tokenName } from './providers';
import { reflectToolMethod, reflectToolMethods, type ToolMethod } from './tool-method';

/**
 * A provider's token and its class may be unrelated, as when one only `implements` the other.
 * Tools are read from one of the two, so what only the other says about them would not be enforced.
 */
export function standInProblems(toolClass: Class, other: unknown): string[] {
  if (typeof other !== 'function' || !other.prototype || isKin(toolClass, other as Class)) return [];
  return [...reflectToolMethods(toolClass)].flatMap(([method, tool]) => {
    const seen = decorationsOf(toolClass, method, tool);
    const unseen = decorationsOf(other as Class, method, reflectToolMethod(other as Class, method))
      .filter((decoration) => !seen.includes(decoration))
      .map((decoration) => (typeof decoration === 'object' ? decoration?.constructor : decoration));
    if (unseen.length === 0) return [];
    return (
      `${other.name} and ${toolClass.name} are one provider, but what ${other.name}.${method} has (${unseen.map(tokenName).join(', ')}) ` +
      `would not apply to the tool ${tool.label}. Make the provider's class extend its token, or keep these decorators with @Tool.`
    );
  });
}

function isKin(a: Class, b: Class): boolean {
  return a === b || a.prototype instanceof b || b.prototype instanceof a;
}

function decorationsOf(target: Class, method: string, tool: ToolMethod): unknown[] {
  const writes = (markedMembers(target).get(method) ?? []).filter(({ kind }) => kind === 'Write');
  const { guards, interceptors, pipes, filters, marks } = tool;
  return [...writes.map(() => '@Write'), ...guards, ...interceptors, ...pipes, ...filters, ...marks];
}
