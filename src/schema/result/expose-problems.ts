import type { Class } from '../../domain/class';
import { viewOf } from './class-view';

/** An `expose` class that exposes nothing would hide every result without a word. */
export function exposeProblems(expose: Class): string[] {
  return viewOf(expose)?.exposed.size
    ? []
    : [
        `its "expose" class ${expose.name} has no @Expose() field, so the model would see nothing. Add @Expose() to each field that it may see.`,
      ];
}
