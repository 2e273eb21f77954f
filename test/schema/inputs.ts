import 'reflect-metadata';
import { ToolConfigError } from 'toolgate';
import { scriptedClaude } from 'toolgate/testing';
import { inputOf } from '../../src/schema/input-of';
import type { InputSpec } from '../../src/schema/input-spec';

export { inputOf, inputOfArgs } from '../../src/schema/input-of';

const specOf = (source): InputSpec => ('wire' in source ? source : inputOf(source));

export function accepted(source, raw: unknown): any {
  const checked = specOf(source).check(raw);
  if (!('ok' in checked)) throw new Error('The check was asynchronous.');
  if (!checked.ok) throw new Error(checked.problems.join('\n'));
  return checked.value;
}

export function problems(source, raw: unknown): readonly string[] {
  const checked = specOf(source).check(raw);
  if (!('ok' in checked) || checked.ok) throw new Error('The input was not refused.');
  return checked.problems;
}

export const wireOf = (source): any => specOf(source).wire;
export const schemaOf = (source): any => specOf(source).schema;

export function configProblems(build: () => unknown): readonly string[] {
  try {
    build();
  } catch (error) {
    if (error instanceof ToolConfigError) return error.problems;
    throw error;
  }
  throw new Error('Nothing was refused.');
}

/** A class with one property, `value`, and no type metadata. */
export function dtoWith(...decorators: PropertyDecorator[]) {
  class Dto {}
  for (const decorator of decorators.toReversed()) decorator(Dto.prototype, 'value');
  return Dto;
}

/** Rejects if the scripted Claude, which referees as the API does, refuses the schema. */
export async function offerToClaude(source): Promise<void> {
  const { wire, strictness } = specOf(source);
  const strict = strictness.possible && strictness.optional <= 24 && strictness.unions <= 16;
  const tools = [{ name: 'tool', description: 'A tool.', input_schema: wire as any, strict }];
  const claude = scriptedClaude(['Fine.']);
  await claude.client.messages.create({
    model: 'claude-opus-5-6',
    max_tokens: 100,
    tools,
    messages: [{ role: 'user', content: 'Hi' }],
  });
  claude.assertDone();
}
