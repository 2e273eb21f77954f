import type { ValidatorOptions } from 'class-validator';
import type { Class } from '../../domain/class';
import { rulesOf, type PropertyRules } from '../libraries/class-validator';
import { dtosIn, type Dto } from './dto';

/** What to check of one property. */
export interface Step {
  readonly name: string;
  /** Undefined for the rules of the whole object. */
  readonly key: string | undefined;
  readonly rules: PropertyRules;
  /** A class's rules hold wherever it is used, with or without `@ValidateNested`. */
  readonly descends: boolean;
}

export interface Plan {
  readonly targetName: string;
  readonly steps: readonly Step[];
}

/** Gives an object's plan, made once for its class, or undefined for what is no DTO. A transform may produce one that reflection never met. */
export function planner(
  dtos: ReadonlyMap<Class, Dto>,
  options: ValidatorOptions,
): (object: object) => Plan | undefined {
  const plans = new Map<unknown, Plan | undefined>();
  return (object) => {
    const prototype = Object.getPrototypeOf(object) as { constructor?: Class } | null;
    const known = plans.get(prototype);
    if (known || plans.has(prototype)) return known;
    const type = prototype?.constructor;
    if (!type || type.prototype !== prototype) return undefined;
    const steps = stepsOf(dtos.get(type) ?? { properties: [], ownRules: [], rules: rulesOf(type, options) });
    plans.set(prototype, steps.length > 0 || dtos.has(type) ? { targetName: type.name, steps } : undefined);
    return plans.get(prototype);
  };
}

function stepsOf({ properties, ownRules, rules }: Pick<Dto, 'properties' | 'ownRules' | 'rules'>): Step[] {
  const supplied = new Map(properties.map((property) => [property.name, property]));
  return [...new Set([...supplied.keys(), ...rules.keys()])].flatMap((name) => {
    const property = supplied.get(name);
    const own = property?.rules ?? rules.get(name);
    if (!own) return [];
    const descends = own.nested !== undefined || (property !== undefined && dtosIn(property.type).length > 0);
    const isOwn = own.rules.some((rule) => ownRules.includes(rule));
    return { name, key: isOwn ? undefined : (property?.key ?? name), rules: own, descends };
  });
}
