import type { ValidationArguments, ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import type { Problem } from '../check/problems';
import { rulesOf, type PropertyRules, type Rule } from '../libraries/class-validator';
import { dtosIn, type Dto } from './dto';
import { failureOf } from './rule-words';

interface Step {
  readonly name: string;
  readonly key: string;
  readonly rules: PropertyRules;

  /** A class's rules hold wherever it is used, with or without `@ValidateNested`. */
  readonly descends: boolean;
}

interface Plan {
  readonly targetName: string;
  readonly steps: readonly Step[];
}

interface Pass {
  /** Only what can be judged one value at a time, for an input that is known to have holes. */
  readonly partial: boolean;
  readonly at: (string | number)[];
  readonly problems: Problem[];
  readonly pending: Promise<Problem | undefined>[];
}

export interface Validator {
  all(value: object): Problem[] | Promise<Problem[]>;
  partial(value: object): Problem[];
}

/** Does what class-validator's `validate` does, from a plan made once for each class. */
export function validatorOf(dtos: ReadonlyMap<Class, Dto>, options: ValidatorOptions): Validator {
  const plans = new Map<object, Plan | undefined>();
  const skipsUndefined = options.skipMissingProperties || options.skipUndefinedProperties;
  const skipsNull = options.skipMissingProperties || options.skipNullProperties;

  /** Undefined for what is no DTO. A transform may produce one that reflection never met. */
  function planFor(prototype: object): Plan | undefined {
    const known = plans.get(prototype);
    if (known || plans.has(prototype)) return known;
    const type = (prototype as { constructor?: Class }).constructor;
    if (type?.prototype !== prototype) return undefined;
    const steps = stepsOf(dtos.get(type) ?? { properties: [], rules: rulesOf(type, options) });
    plans.set(prototype, steps.length > 0 || dtos.has(type) ? { targetName: type.name, steps } : undefined);
    return plans.get(prototype);
  }

  function visitObject(object: object, { targetName, steps }: Plan, pass: Pass): void {
    for (const step of steps) {
      const { optional, conditions } = step.rules;
      const value = (object as Record<string, unknown>)[step.name];
      if (optional && (value === undefined || value === null)) continue;
      if (pass.partial && (value === undefined || conditions.length > 0)) continue;
      if (conditions.length > 0 && !conditions.every((condition) => condition(object, value))) continue;
      const skipped = value === undefined ? skipsUndefined : value === null && skipsNull;
      pass.at.push(step.key);
      const enough = options.stopAtFirstError ? pass.problems.length + 1 : Infinity;
      for (const rule of step.rules.rules) {
        if (pass.problems.length >= enough) break;
        if ((skipped && !rule.evenIfMissing) || (pass.partial && (!rule.meaning || rule.condition))) continue;
        if (rule.condition && !rule.condition(object, value)) continue;
        apply(rule, { targetName, property: step.name, object, value, constraints: rule.constraints }, pass);
      }
      if (step.descends && !skipped && pass.problems.length < enough)
        visitNested(value, step.rules.nested !== undefined, pass);
      pass.at.pop();
    }
  }

  function visitNested(value: unknown, demanded: boolean, pass: Pass): void {
    if (value === undefined) return;
    const isObject = typeof value === 'object' && value !== null;
    const plan = isObject && planFor((Object.getPrototypeOf(value) as object | null) ?? Object.prototype);
    if (plan) visitObject(value, plan, pass);
    else if (isCollection(value)) eachItem(value, pass, (item) => visitNested(item, demanded, pass));
    else if (demanded && !(isObject && options.forbidUnknownValues === false)) {
      pass.problems.push({ at: [...pass.at], text: ' must be an object of the declared kind' });
    }
  }

  function run(value: object, partial: boolean): Pass {
    const pass: Pass = { partial, at: [], problems: [], pending: [] };
    try {
      visitNested(value, false, pass);
    } catch (error) {
      // Rules already started may still reject, with nobody left to hear it.
      void Promise.allSettled(pass.pending);
      throw error;
    }
    return pass;
  }

  return {
    all(value) {
      const { problems, pending } = run(value, false);
      return pending.length === 0
        ? problems
        : Promise.all(pending).then((late) => [
            ...problems,
            ...late.filter((problem) => problem !== undefined),
          ]);
    },
    partial: (value) => run(value, true).problems,
  };
}

function stepsOf({ properties, rules }: Pick<Dto, 'properties' | 'rules'>): Step[] {
  const supplied = new Map(properties.map((property) => [property.name, property]));
  return [...new Set([...supplied.keys(), ...rules.keys()])].flatMap((name) => {
    const property = supplied.get(name);
    const own = property?.rules ?? rules.get(name);
    if (!own) return [];

    const descends = own.nested !== undefined || (property !== undefined && dtosIn(property.type).length > 0);
    return { name, key: property?.key ?? name, rules: own, descends };
  });
}

type Collection = unknown[] | Set<unknown> | Map<unknown, unknown>;

const isCollection = (value: unknown): value is Collection =>
  Array.isArray(value) || value instanceof Set || value instanceof Map;

function eachItem(collection: Collection, { at }: Pass, visit: (item: unknown) => void): void {
  let index = 0;
  collection.forEach((item: unknown, key: unknown) => {
    at.push(collection instanceof Map ? String(key) : index++);
    visit(item);
    at.pop();
  });
}

function apply(rule: Rule, args: ValidationArguments, pass: Pass): void {
  const value: unknown = args.value;
  if (pass.partial && !rule.each && Array.isArray(value) && value.includes(undefined)) return;
  if (!rule.each || !isCollection(value)) return judge(rule, value, args, pass);
  eachItem(value, pass, (item) => {
    if (!pass.partial || item !== undefined) judge(rule, item, args, pass);
  });
}

function judge(rule: Rule, value: unknown, args: ValidationArguments, pass: Pass): void {
  const verdict: unknown = rule.meaning
    ? tryBuiltIn(rule, value, args)
    : rule.constraint().validate(value, args);
  if (verdict === true) return;
  const at = [...pass.at];
  // Only the few that are reported need words, and an app's message may quote the whole of a long list.
  const problem: Problem = {
    at,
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

/** Some built-ins throw on odd values, such as 1e-7 under `maxDecimalPlaces`. Such a value has not passed. */
function tryBuiltIn(rule: Rule, value: unknown, args: ValidationArguments): unknown {
  try {
    return rule.constraint().validate(value, args);
  } catch {
    return false;
  }
}

/** Whether a property's initial value is good enough, as far as class-validator's own rules can tell. */
export function passesBuiltIns(value: unknown, { rules, optional, conditions }: PropertyRules): boolean {
  if (value === null && (optional || conditions.length > 0)) return true;
  const pass: Pass = { partial: false, at: [], problems: [], pending: [] };
  for (const rule of rules) {
    const args = { targetName: '', property: '', object: {}, value, constraints: rule.constraints };
    if (rule.meaning && !rule.condition) apply({ ...rule, message: 'fails' }, args, pass);
  }
  return pass.problems.length === 0;
}
