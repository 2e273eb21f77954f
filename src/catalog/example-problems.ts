import { messageOf } from '../domain/errors';
import type { InputSpec } from '../schema/input-spec';
import { compileMatcher } from '../schema/libraries/ajv';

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
    // Asynchronous rules look things up, and an example's order need not exist.
    if ('then' in checked) checked.catch(() => {});
    else if (!checked.ok) return checked.problems;
    // The API forgives less than `check`, which mends an enum value's letter case.
    return (compileMatcher(input.wire)(example) ?? []).map(({ instancePath, message }) =>
      `${instancePath.slice(1)} ${message}`.trim(),
    );
  } catch (error) {
    return [messageOf(error)];
  }
}
