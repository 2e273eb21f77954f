import { ToolConfigError } from './errors';

/** A misspelt option would otherwise mean its default: one approver for `quorom: 2`, a second run for `requestID`. */
export function refuseUnknownOptions(subject: string, given: unknown, known: readonly string[]): void {
  if (given === undefined) return;
  if (typeof given !== 'object' || given === null) {
    throw new ToolConfigError(`${subject} takes an object of options: { ${known.join(', ')} }.`);
  }
  for (const key in given) {
    if (known.includes(key)) continue;
    throw new ToolConfigError(`${subject} has no option \`${key}\`. Its options are ${known.join(', ')}.`);
  }
}
