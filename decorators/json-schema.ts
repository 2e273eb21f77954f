import { noteProperty } from './property-notes';

/**
 * Gives a DTO property's JSON Schema where reflection can't tell it. The schema is enforced, and so are the property's rules.
 *
 * @example
 * class TagDto {
 *   @JsonSchema({ type: 'object', additionalProperties: { type: 'string' } }) labels!: Record<string, string>;
 * }
 */
export function JsonSchema(schema: { readonly [keyword: string]: unknown }): PropertyDecorator {
  return noteProperty({ schema });
}
