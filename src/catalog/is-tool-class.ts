import type { Class } from '../domain/class';
import { markedMembers } from './marked-members';

/** True for a class with a `@Tool` or `@Write` member, its own or inherited, even a misplaced one: start-up reports those. */
export function isToolClass(target: unknown): target is Class {
  return (
    typeof target === 'function' &&
    [...markedMembers(target as Class).values()]
      .flat()
      .some(({ kind }) => kind === 'Tool' || kind === 'Write')
  );
}
