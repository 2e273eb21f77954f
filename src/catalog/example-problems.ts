import { messageOf } from '../domain/errors';
import type { InputSpec } from '../schema/input-spec';

/** Why the API would refuse an example, or the tool would refuse a call modelled on it. */
export function exampleProblems(examples: readonly unknown[], input: InputSpec): string[] {
  return examples.flatMap((example, index) => {
    const problems = problemsOf(example, input);
    return problems.length === 0
      ? []
      : [`examples[${index}] is not a valid input. Correct it: ${problems.join('; ')}`];
  });
}

function problemsOf(example: unknown, input: InputSpec): readonly string[] {
  try {
    const checked = input.check(example);
    if (!('then' in checked)) return checked.ok ? [] : checked.problems;
    // Asynchronous rules look things up, and an example's order need not exist.
    checked.catch(() => {});
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}
