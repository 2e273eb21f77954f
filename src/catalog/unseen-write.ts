import { isDeepStrictEqual } from 'node:util';
import type { Class } from '../domain/class';
import { markedMembers } from './marked-members';

const GUARDING = ['roles', 'expose', 'untrusted'] as const;

/** A container may answer with another class than the listed one, whose `@Write` or `@Tool` options the catalog has not seen. */
export function unseenWrite(listed: Class, instance: object): string | undefined {
  const actual = instance.constructor as Class;
  if (actual === listed || typeof actual !== 'function') return undefined;
  const known = markedMembers(listed);
  const isWrite = ({ kind }: { kind: string }) => kind === 'Write';
  for (const [key, marks] of markedMembers(actual)) {
    if (marks.some(isWrite) && known.get(key)?.some(isWrite) === false) {
      return `the container gives a ${actual.name}, whose @Write on ${String(key)} would go unseen. List ${actual.name} in "tools" instead, or mark ${listed.name}.${String(key)} too.`;
    }
    const [tool, listedTool] = [marks, known.get(key)].map((all) =>
      all?.find((mark) => mark.kind === 'Tool'),
    );
    const option =
      tool &&
      listedTool &&
      GUARDING.find(
        (name) => tool.options[name] && !isDeepStrictEqual(tool.options[name], listedTool.options[name]),
      );
    if (option) {
      return `the container gives a ${actual.name}, whose @Tool({ ${option} }) on ${String(key)} would go unseen. List ${actual.name} in "tools" instead, or give ${listed.name}.${String(key)} the same option.`;
    }
  }
  return undefined;
}
