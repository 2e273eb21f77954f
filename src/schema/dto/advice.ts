import type { DesignType } from '../libraries/design-type';

/** Why a property has no type. */
export type Unsettled =
  | {
      readonly kind: 'unsettled';
      readonly why: 'unknown' | 'unknown-item' | 'no-class' | 'dynamic-type' | 'undefined-type';
    }
  | {
      readonly kind: 'unsettled';
      readonly why: 'bare-class' | 'conflict' | 'needs-each';
      readonly detail: string;
    };

/** The lines to add, which differ between a DTO's property and an `@Arg`. */
export interface Fixes {
  readonly scalar: string;
  readonly list: string;
  readonly nested: string;
  readonly other: string;
  readonly notInput: string;
}

export const PROPERTY_FIXES: Fixes = {
  scalar: 'a rule such as @IsString(), @IsInt(), @IsEnum(TheEnum) or, for free keys, @IsObject()',
  list: '@IsString({ each: true }) or the like, or @ValidateNested({ each: true }) @Type(() => TheClass)',
  nested: '@ValidateNested() @Type(() => TheClass)',
  other: "@JsonSchema({ type: 'object', properties: { ... } })",
  notInput: '@Exclude()',
};

export const argFixes = (name: string): Fixes => ({
  scalar: `@Arg('${name}', { type: String }) or the like`,
  list: `@Arg('${name}', { type: [String] }) or the like`,
  nested: `@Arg('${name}', { type: TheClass })`,
  other: `@Arg('${name}', { rules: [JsonSchema({ ... })] })`,
  notInput: '@ToolCtx() in place of @Arg, and take it from the context',
});

/** Why a type could not be settled, and what to add. Follows the property's name. */
export function adviceOn(unsettled: Unsettled, design: DesignType, fixes: Fixes): string {
  switch (unsettled.why) {
    case 'unknown':
      return `has no known type: ${causeOf(design)}. Add ${fixes.scalar}; for a class, ${fixes.nested}; for anything else, ${fixes.other}. If the model is not to set it, use ${fixes.notInput}.`;
    case 'unknown-item':
      return `is a list, and type metadata never says of what. Add ${fixes.list}, or @JsonSchema({ type: 'array', items: { ... } }).`;
    case 'no-class':
      return `has @ValidateNested but no class to check against, so anything would pass. Add @Type(() => TheClass), and import that class with a plain import, not "import type".`;
    case 'dynamic-type':
      return `has a @Type function that looks at the input or throws, so no schema can be known. Use @Type(() => Base, { discriminator: { property, subTypes } }), or add ${fixes.other}.`;
    case 'undefined-type':
      return 'has a @Type that gives undefined, which usually means a circular import. Move the class to a file that does not import this one.';
    case 'bare-class':
      return `is of the class ${unsettled.detail}, which has no decorated properties. Add rules such as @IsString() to them; or say what the model sends with @JsonSchema({ type: 'string' }) or the like, and convert it with @Transform.`;
    case 'conflict':
      return `can never be valid: no value passes ${unsettled.detail}. Remove the one that is wrong.`;
    case 'needs-each':
      return `is a list, so ${unsettled.detail} can never pass. Give that rule the option { each: true }.`;
  }
}

function causeOf({ emitted, type }: DesignType): string {
  if (!emitted)
    return 'the compiler emitted no type metadata (tsx and esbuild never do; swc needs a type annotation; tsc needs "emitDecoratorMetadata": true)';
  if (type === undefined)
    return 'its type was undefined when the class loaded, which usually means a circular import';
  return 'type metadata says nothing of an interface, a union (even "| null"), any, or a class brought in with "import type"';
}
