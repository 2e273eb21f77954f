import type { ValidationArguments, ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import type { Problem } from '../check/problems';
import { rulesOf, type PropertyRules, type Rule } from '../libraries/class-validator';
import { meaningOf } from './built-in-rules';
import { dtosIn, type Dto } from './dto';
import { failureOf } from './rule-words';

interface Step {
  readonly name: string;
  readonly key: string;
  readonly rules: PropertyRules;
  readonly checks: readonly { readonly rule: Rule; readonly builtIn: boolean }[];
  /** A class's rules hold wherever it is used, with or without `@ValidateNested`. */
  readonly descends: boolean;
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
  const plans = new Map<unknown, readonly Step[]>();
  const skipsUndefined = options.skipMissingProperties || options.skipUndefinedProperties;
  const skipsNull = options.skipMissingProperties || options.skipNullProperties;

  function planFor(type: Class): readonly Step[] {
    let plan = plans.get(type);
    if (!plan)
      plans.set(type, (plan = planOf(dtos.get(type) ?? { properties: [], rules: rulesOf(type, options) })));
    return plan;
  }

  function visitObject(object: object, type: Class, pass: Pass): void {
    for (const step of planFor(type)) {
      const { optional, conditions } = step.rules;
      const value = (object as Record<string, unknown>)[step.name];
      if (optional && (value === undefined || value === null)) continue;
      if (pass.partial && (value === undefined || conditions.length > 0)) continue;
      if (conditions.length > 0 && !conditions.every((condition) => condition(object, value))) continue;
      const skipped = value === undefined ? skipsUndefined : value === null && skipsNull;
      pass.at.push(step.key);
      for (const { rule, builtIn } of step.checks) {
        if ((skipped && !rule.evenIfMissing) || (pass.partial && (!builtIn || rule.condition))) continue;
        if (rule.condition && !rule.condition(object, value)) continue;
        apply(
          rule,
          builtIn,
          { targetName: type.name, property: step.name, object, value, constraints: rule.constraints },
          pass,
        );
      }
      if (step.descends && !skipped) visitNested(value, step.rules.nested !== undefined, pass);
      pass.at.pop();
    }
  }

  function visitNested(value: unknown, demanded: boolean, pass: Pass): void {
    if (value === undefined) return;
    if (isCollection(value)) {
      for (const [step, item] of entriesOf(value)) {
        pass.at.push(step);
        visitNested(item, demanded, pass);
        pass.at.pop();
      }
      return;
    }
    const type =
      typeof value === 'object' && value
        ? (Object.getPrototypeOf(value) as { constructor: Class } | null)?.constructor
        : undefined;
    if (type && (dtos.has(type) || planFor(type).length > 0)) visitObject(value as object, type, pass);
    else if (demanded && !(type && options.forbidUnknownValues === false)) {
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

function planOf({ properties, rules }: Pick<Dto, 'properties' | 'rules'>): Step[] {
  const supplied = new Map(properties.map((property) => [property.name, property]));
  return [...new Set([...supplied.keys(), ...rules.keys()])].flatMap((name) => {
    const property = supplied.get(name);
    const own = property?.rules ?? rules.get(name);
    if (!own) return [];
    const checks = own.rules.toReversed().map((rule) => ({ rule, builtIn: meaningOf(rule) !== undefined }));
    const descends = own.nested !== undefined || (property !== undefined && dtosIn(property.type).length > 0);
    return { name, key: property?.key ?? name, rules: own, checks, descends };
  });
}

type Collection = unknown[] | Set<unknown> | Map<unknown, unknown>;

const isCollection = (value: unknown): value is Collection =>
  Array.isArray(value) || value instanceof Set || value instanceof Map;

function entriesOf(collection: Collection): Iterable<[string | number, unknown]> {
  if (Array.isArray(collection)) return collection.entries();
  return collection instanceof Set
    ? [...collection].entries()
    : [...collection].map(([key, item]) => [String(key), item]);
}

function apply(rule: Rule, builtIn: boolean, args: ValidationArguments, pass: Pass): void {
  const value: unknown = args.value;
  if (pass.partial && !rule.each && Array.isArray(value) && value.includes(undefined)) return;
  if (!rule.each || !isCollection(value)) return judge(rule, builtIn, value, args, pass);
  for (const [step, item] of entriesOf(value)) {
    if (pass.partial && item === undefined) continue;
    pass.at.push(step);
    judge(rule, builtIn, item, args, pass);
    pass.at.pop();
  }
}

function judge(rule: Rule, builtIn: boolean, value: unknown, args: ValidationArguments, pass: Pass): void {
  const verdict: unknown = builtIn ? tryBuiltIn(rule, value, args) : rule.constraint().validate(value, args);
  if (verdict === true) return;
  const at = [...pass.at];
  const problem = (): Problem => ({ at, text: failureOf(rule, args) });
  if (!verdict) pass.problems.push(problem());
  else if (typeof (verdict as Partial<Promise<unknown>>).then === 'function') {
    pass.pending.push(
      Promise.resolve(verdict as Promise<unknown>).then((passed) => (passed ? undefined : problem())),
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
    if (meaningOf(rule) && !rule.condition) apply({ ...rule, message: 'fails' }, true, args, pass);
  }
  return pass.problems.length === 0;
}
