import type { Class } from '../../domain/class';
import type { Json } from '../../domain/json';
import type { Node } from '../json-schema/node';
import type { PropertyRules, Rule } from '../libraries/class-validator';
import type { Transform } from '../libraries/input-transforms';
import type { EnumMembers } from './enum-members';

export type ScalarKind = 'string' | 'number' | 'integer' | 'boolean' | 'date' | 'bigint';

export type ValueType =
  /** `object` has free keys; `any` is whatever `@JsonSchema` allows. */
  | { readonly kind: ScalarKind | 'object' | 'any' }
  | ({ readonly kind: 'enum' } & EnumMembers)
  | { readonly kind: 'array' | 'set' | 'map'; readonly item: ValueType }
  | { readonly kind: 'dto'; readonly dto: Dto }
  | {
      readonly kind: 'union';
      readonly tag: string;
      readonly keepTag: boolean;
      readonly variants: ReadonlyMap<string, Dto>;
    };

/** A property that the model supplies. */
export interface Property {
  readonly name: string;
  /** Its name in the JSON. */
  readonly key: string;
  readonly type: ValueType;
  readonly description: string | undefined;
  /** Values that Swagger lists and no rule enforces. */
  readonly documented: readonly Json[] | undefined;
  readonly declared: Node | undefined;
  /** Whether `declared` stands alone, rather than adding to what reflection found. */
  readonly replaced: boolean;
  /** Whether the rules let it be missing, default or no default. */
  readonly optional: boolean;
  readonly nullable: boolean;
  /** Whether its rules hold only under a `@ValidateIf` that looks at more than its presence. */
  readonly conditional: boolean;
  /** Whether such a condition can make it required. */
  readonly sometimesRequired: boolean;
  /** `value` is there when the default is the same every time. */
  readonly default: { readonly value?: Json } | undefined;
  readonly rules: PropertyRules;
  /** What `@Type` does to a scalar before any transform. */
  readonly cast: ((value: unknown) => unknown) | undefined;
  readonly transform: Transform | undefined;
  readonly exposed: boolean;
  /** The class that the property is declared as, which a transform may produce. */
  readonly valueClass: Class | undefined;
}

export interface Dto {
  readonly type: Class;
  readonly properties: Property[];
  /** Properties that the constructor sets and the model does not. */
  readonly preset: string[];
  /** The app's own rules that were put on the class itself, and judge the whole object. */
  readonly ownRules: Rule[];
  /** Has the rules of properties that the model does not supply, too. */
  readonly rules: ReadonlyMap<string, PropertyRules>;
}

export const innermost = (type: ValueType): ValueType => ('item' in type ? innermost(type.item) : type);

export function dtosIn(type: ValueType): Dto[] {
  const inner = innermost(type);
  if (inner.kind === 'dto') return [inner.dto];
  return inner.kind === 'union' ? [...inner.variants.values()] : [];
}

export function reachesItself(start: Dto): boolean {
  const inside = (dto: Dto): Dto[] => dto.properties.flatMap(({ type }) => dtosIn(type));
  const reached = new Set(inside(start));
  for (const dto of reached) for (const next of inside(dto)) reached.add(next);
  return reached.has(start);
}
