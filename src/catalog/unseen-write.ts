import type { Class } from '../domain/class';
import { markedMembers } from './marked-members';

/** A container may answer with another class than the listed one, whose `@Write` the catalog has not seen. */
export function unseenWrite(listed: Class, instance: object): string | undefined {
  const actual = instance.constructor as Class;
  if (actual === listed || typeof actual !== 'function') return undefined;
  const known = markedMembers(listed);
  const isWrite = ({ kind }: { kind: string }) => kind === 'Write';
  for (const [key, marks] of markedMembers(actual)) {
    if (marks.some(isWrite) && known.get(key)?.some(isWrite) === false) {
      return `the container gives a ${actual.name}, whose @Write on ${String(key)} would go unseen. List ${actual.name} in "tools" instead, or mark ${listed.name}.${String(key)} too.`;
    }
  }
  return undefined;
}
