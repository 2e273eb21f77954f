import type { ValidationArguments } from 'class-validator';
import type { Problem } from '../check/problems';
import type { PropertyRules, Rule } from '../libraries/class-validator';
import { failureOf } from './rule-words';

/** One walk over a value: where it stands, and what it has found. */
export interface Pass {
  /** Only what can be judged one value at a time, for an input that is known to have holes. */
  readonly partial: boolean;
  readonly at: (string | number)[];
  readonly problems: Problem[];
  readonly pending: Promise<Problem | undefined>[];
}

export const newPass = (partial: boolean): Pass => ({ partial, at: [], problems: [], pending: [] });

type Collection = unknown[] | Set<unknown> | Map<unknown, unknown>;

export const isCollection = (value: unknown): value is Collection =>
  Array.isArray(value) || value instanceof Set || value instanceof Map;

export function eachItem(collection: Collection, { at }: Pass, visit: (item: unknown) => void): void {
  const keyed = collection instanceof Map;
  let index = 0;
  collection.forEach((item: unknown, key: unknown) => {
    at.push(keyed ? String(key) : index++);
    visit(item);
    at.pop();
  });
}

// `applyRule` and `judge` run for every rule of every value. A closure in either would cost an allocation each time, used or not.

/** Asks the rule's own constraint, and notes a refusal in the pass. */
export function applyRule(rule: Rule, args: ValidationArguments, pass: Pass): void {
  const value: unknown = args.value;
  if (rule.each && isCollection(value)) judgeEach(rule, value, args, pass);
  else if (!(pass.partial && Array.isArray(value) && value.includes(undefined)))
    judge(rule, value, args, pass);
}

function judgeEach(rule: Rule, items: Collection, args: ValidationArguments, pass: Pass): void {
  eachItem(items, pass, (item) => {
    if (!pass.partial || item !== undefined) judge(rule, item, args, pass);
  });
}

function judge(rule: Rule, value: unknown, args: ValidationArguments, pass: Pass): void {
  let verdict: unknown;
  try {
    verdict = rule.constraint().validate(value, args);
  } catch (error) {
    // Some built-ins throw on odd values, such as 1e-7 under `maxDecimalPlaces`. Such a value has not passed.
    if (!rule.meaning) throw error;
  }
  if (verdict !== true) note(verdict, rule, args, pass);
}

function note(verdict: unknown, rule: Rule, args: ValidationArguments, pass: Pass): void {
  // Only the few that are reported need words, and an app's message may quote the whole of a long list.
  const problem: Problem = {
    at: [...pass.at],
    get text() {
      return failureOf(rule, args);
    },
  };
  if (!verdict) pass.problems.push(problem);
  else if (typeof (verdict as Partial<Promise<unknown>>).then === 'function') {
    pass.pending.push(
      Promise.resolve(verdict as Promise<unknown>).then((passed) => (passed ? undefined : problem)),
    );
  }
}

/** Whether a property's initial value is good enough, as far as class-validator's own rules can tell. */
export function passesBuiltIns(value: unknown, { rules, optional, conditions }: PropertyRules): boolean {
  if (value === null && (optional || conditions.length > 0)) return true;
  const pass = newPass(false);
  for (const rule of rules) {
    const args = { targetName: '', property: '', object: {}, value, constraints: rule.constraints };
    if (rule.meaning && !rule.condition) applyRule(rule, args, pass);
  }
  return pass.problems.length === 0;
}
