import type { Catalog } from '../catalog/catalog';
import type { Resolver } from '../catalog/resolver';
import { messageOf } from '../domain/errors';
import { isPolicyClass } from '../gate/policy';
import { DEFAULT_LIMITS, type Limits, type ToolRunnerOptions } from './options';

const has = (value: unknown, ...methods: string[]): boolean =>
  methods.every((method) => typeof (value as Record<string, unknown> | null)?.[method] === 'function');
const isFunction = (value: unknown): boolean => typeof value === 'function';
const isTextBlock = (block: { type?: unknown; text?: unknown } | null): boolean =>
  block?.type === 'text' && typeof block.text === 'string';
const checkedElsewhere = [(): boolean => true, ''] as const;

const RULES: Record<keyof ToolRunnerOptions, readonly [fits: (value: unknown) => boolean, mustBe: string]> = {
  client: checkedElsewhere,
  model: checkedElsewhere,
  tools: checkedElsewhere,
  request: checkedElsewhere,
  strict: checkedElsewhere,
  cache: checkedElsewhere,
  threads: checkedElsewhere,
  name: [
    (value) => typeof value === 'string' && value !== '',
    "a text that stays the same across deploys, such as 'billing'",
  ],
  system: [
    (value) => typeof value === 'string' || (Array.isArray(value) && value.every(isTextBlock)),
    'a text or a list of text blocks',
  ],
  policy: [
    (value) =>
      has(value, 'decide') ||
      isPolicyClass(value) ||
      (isFunction(value) && !/^class\b/.test(Function.prototype.toString.call(value))),
    'a function such as () => Verdict.confirm(), or a class with a decide(call) method',
  ],
  store: [
    (value) => has(value, 'append', 'read'),
    'what memoryStore(), sqliteStore(db) or postgresStore(pool) returns',
  ],
  resolver: [
    (value) => has(value, 'resolve'),
    'an object such as { resolve: (target) => container.get(target) }',
  ],
  limits: [(value) => typeof value === 'object', 'an object such as { maxTurns: 10 }'],
  validation: [
    (value) => typeof value === 'object',
    "class-validator's options, such as { groups: ['create'] }",
  ],
  mapError: [isFunction, 'a function that returns a ToolFailure or undefined'],
  onApproval: [isFunction, 'a function'],
  logger: [(value) => has(value, 'warn', 'error'), 'an object with warn and error methods, like the console'],
};

/** The options that can be used. The others are reported and left out, so that checking can go on. */
export function usableOptions(options: ToolRunnerOptions, problems: string[]): ToolRunnerOptions {
  const usable = Object.entries(options ?? {}).filter(([key, value]: [string, unknown]) => {
    if (value === undefined) return false;
    if (!Object.hasOwn(RULES, key)) {
      const home =
        key in DEFAULT_LIMITS
          ? 'It goes in `limits`.'
          : 'Messages API parameters, such as max_tokens, go in `request`.';
      problems.push(
        `ToolRunner has no option \`${key}\`. ${home} The options are ${Object.keys(RULES).join(', ')}.`,
      );
      return false;
    }
    const [fits, mustBe] = RULES[key as keyof ToolRunnerOptions];
    if (!fits(value)) problems.push(`The option \`${key}\` must be ${mustBe}.`);
    return fits(value);
  });
  return Object.fromEntries(usable) as unknown as ToolRunnerOptions;
}

export function limitsOf(given: Partial<Limits> | undefined, problems: string[]): Limits {
  const entries = Object.entries(given ?? {}).filter(([, value]: [string, unknown]) => value !== undefined);
  for (const [key, value] of entries) {
    if (!Object.hasOwn(DEFAULT_LIMITS, key)) {
      problems.push(
        `There is no limit \`${key}\`. The limits are ${Object.keys(DEFAULT_LIMITS).join(', ')}.`,
      );
    } else if (!(Number.isSafeInteger(value) && value > 0) && (value !== Infinity || key === 'leaseMs')) {
      problems.push(
        `limits.${key} must be a whole number above 0, not the ${typeof value} ${String(value)}.`,
      );
    }
  }
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(entries) };
}

/** What the gate needs in order to hold. */
export function checkGate(
  options: ToolRunnerOptions,
  catalog: Catalog,
  resolver: Resolver,
  problems: string[],
): void {
  const { policy, store, name } = options ?? {};
  const writes = [...catalog.tools.values()].filter((tool) => tool.write);
  const [first] = writes;
  if (first) {
    const subject = `${first.toolClass.name}.${first.method} is a @Write tool${writes.length > 1 ? ` (one of ${writes.length})` : ''}`;
    if (policy === undefined)
      problems.push(
        `${subject}, so the runner needs a policy. Add policy: () => Verdict.confirm(), or your own.`,
      );
    if (store === undefined) {
      problems.push(
        `${subject}, so the runner needs a store. Add store: sqliteStore(db) or postgresStore(pool), or memoryStore() to try things out.`,
      );
    }
  }
  if (store !== undefined && name === undefined) {
    problems.push(
      "A runner with a store needs a name, which keeps it apart from others in that store. Add name: 'billing', say.",
    );
  }
  if (!isPolicyClass(policy)) return;
  try {
    resolver.check?.(policy);
  } catch (error) {
    problems.push(`The policy class ${policy.name} can't be built: ${messageOf(error)}`);
  }
}
