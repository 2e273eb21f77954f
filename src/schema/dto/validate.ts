import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import type { Problem } from '../check/problems';
import type { Condition } from '../libraries/class-validator';
import { applyRule, eachItem, isCollection, newPass, type Pass } from './apply-rule';
import type { Dto } from './dto';
import { planner, type Plan } from './validation-plan';

/** Does what class-validator's `validate` does, from a plan made once for each class. */
export class Validator {
  private readonly planOf: (object: object) => Plan | undefined;
  private readonly skipsUndefined: boolean;
  private readonly skipsNull: boolean;
  private readonly stopsAtFirst: boolean;
  private readonly takesUnknown: boolean;

  constructor(dtos: ReadonlyMap<Class, Dto>, options: ValidatorOptions) {
    this.planOf = planner(dtos, options);
    this.skipsUndefined = Boolean(options.skipMissingProperties || options.skipUndefinedProperties);
    this.skipsNull = Boolean(options.skipMissingProperties || options.skipNullProperties);
    this.stopsAtFirst = Boolean(options.stopAtFirstError);
    this.takesUnknown = options.forbidUnknownValues === false;
  }

  all(value: object): Problem[] | Promise<Problem[]> {
    const { problems, pending } = this.walk(value, false);
    if (pending.length === 0) return problems;
    return Promise.all(pending).then((late) => [...problems, ...late.filter((found) => found !== undefined)]);
  }

  /** For a value with holes: the built-in rules of what is there. */
  partial(value: object): Problem[] {
    return this.walk(value, true).problems;
  }

  private walk(value: object, partial: boolean): Pass {
    const pass = newPass(partial);
    try {
      this.visit(value, false, pass);
    } catch (error) {
      // Rules already started may still reject, with nobody left to hear it.
      void Promise.allSettled(pass.pending);
      throw error;
    }
    return pass;
  }

  private visit(value: unknown, demanded: boolean, pass: Pass): void {
    if (value === undefined) return;
    const isObject = typeof value === 'object' && value !== null;
    const plan = isObject && this.planOf(value);
    if (plan) this.visitObject(value, plan, pass);
    else if (isCollection(value)) eachItem(value, pass, (item) => this.visit(item, demanded, pass));
    else if (demanded && !(isObject && this.takesUnknown))
      pass.problems.push({ at: [...pass.at], text: ' must be an object of the declared kind' });
  }

  private visitObject(object: object, { targetName, steps }: Plan, pass: Pass): void {
    const { partial, at, problems } = pass;
    for (const { name: property, key, rules: declared, descends } of steps) {
      const { rules, optional, conditions, nested } = declared;
      const value = (object as Record<string, unknown>)[property];
      if (value === undefined ? optional || partial : value === null && optional) continue;
      if (conditions.length > 0 && (partial || !allHold(conditions, object, value))) continue;
      const skipped = value === undefined ? this.skipsUndefined : value === null && this.skipsNull;
      const before = problems.length;
      if (key !== undefined) at.push(key);
      for (const rule of rules) {
        if ((skipped && !rule.evenIfMissing) || (partial && (!rule.meaning || rule.condition))) continue;
        if (rule.condition && !rule.condition(object, value)) continue;
        applyRule(rule, { targetName, property, object, value, constraints: rule.constraints }, pass);
        if (this.stopsAtFirst && problems.length > before) break;
      }
      if (descends && !skipped && !(this.stopsAtFirst && problems.length > before))
        this.visit(value, nested !== undefined, pass);
      if (key !== undefined) at.pop();
    }
  }
}

function allHold(conditions: readonly Condition[], object: object, value: unknown): boolean {
  return conditions.every((condition) => condition(object, value));
}
