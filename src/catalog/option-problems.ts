import type { ArgOptions } from '../../decorators/arg';
import type { ToolOptions } from '../../decorators/tool';
import type { ToolSetOptions } from '../../decorators/tool-set';
import type { WriteOptions } from '../../decorators/write';
import { LONGEST_TIMER_MS } from '../domain/longest-timer';

type Rule = readonly [accepts: (value: unknown) => boolean, expected: string];
type Rules<Options> = Record<keyof Options, Rule>;

export const TOOL_NAME = /^[a-zA-Z0-9_-]{1,128}$/;

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const isName = (value: unknown) => typeof value === 'string' && TOOL_NAME.test(value);
const isFunction = (value: unknown) => typeof value === 'function';
const isRecord = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isListOf = (accepts: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(accepts);
const FLAG: Rule = [(value) => typeof value === 'boolean', 'true or false'];
const NAME = '1 to 128 letters, digits, "_" or "-"';

const RULES = {
  Tool: {
    description: [isText, 'text that says what the tool does and when to use it'],
    name: [isName, NAME],
    input: [(value) => isFunction(value) || isRecord(value), 'a DTO class or a Standard Schema'],
    expose: [isFunction, 'a class with @Expose() fields'],
    examples: [isListOf(isRecord), 'a list of input objects'],
    roles: [
      (value) => isListOf(isText)(value) && (value as unknown[]).length > 0,
      "a list of one or more roles, such as ['manager']; leave it out to offer the tool to everyone",
    ],
    untrusted: FLAG,
    defer: FLAG,
    timeoutMs: [
      (value) => typeof value === 'number' && value > 0 && value <= LONGEST_TIMER_MS,
      `a number of milliseconds from 1 to ${LONGEST_TIMER_MS}`,
    ],
    version: [(value) => isText(value) || Number.isFinite(value), 'text or a number'],
  } satisfies Rules<ToolOptions>,
  Write: {
    summary: [isFunction, 'a function from the input to a line of text'],
    idempotent: FLAG,
  } satisfies Rules<WriteOptions>,
  Arg: {
    description: [(value) => typeof value === 'string', 'text'],
    optional: FLAG,
    type: [(value) => Object(value) === value, 'a type such as String, Number, a DTO class or [String]'],
    rules: [isListOf(isFunction), 'a list of class-validator decorators, such as [IsInt(), Min(1)]'],
  } satisfies Rules<ArgOptions>,
  ToolSet: { prefix: [isName, NAME] } satisfies Rules<ToolSetOptions>,
};

const REQUIRED: Partial<Record<keyof typeof RULES, string>> = { Tool: 'description', ToolSet: 'prefix' };
// A circular import leaves a class undefined. Ignoring that would drop a schema or show a whole result.
const NAMES_A_CLASS = new Set(['input', 'expose', 'type']);

/** Checks a decorator's options as a compiler would, since a misspelt `roles` would offer the tool to everyone. */
export function optionProblems(decorator: keyof typeof RULES, options: unknown): string[] {
  const rules: Record<string, Rule> = RULES[decorator];
  const known = () => Object.keys(rules).join(', ');
  if (!isRecord(options)) return [`@${decorator} takes an object of options: { ${known()} }.`];
  const given = options as Record<string, unknown>;
  const problems: string[] = [];
  const required = REQUIRED[decorator];
  const keys = new Set(Object.keys(given));
  if (required) keys.add(required);
  for (const key of keys) {
    const rule = Object.hasOwn(rules, key) ? rules[key] : undefined;
    if (!rule) problems.push(`@${decorator} has no option "${key}". Its options are ${known()}.`);
    else if (given[key] !== undefined || key === required) {
      const [accepts, expected] = rule;
      if (!accepts(given[key])) problems.push(`@${decorator}'s "${key}" must be ${expected}.`);
    } else if (NAMES_A_CLASS.has(key)) {
      problems.push(
        `@${decorator}'s "${key}" is undefined, most likely through a circular import. Move that class to a file of its own.`,
      );
    }
  }
  return problems;
}
