import 'reflect-metadata';
import { Transform } from 'class-transformer';

/** What `@Describe` or `@JsonSchema` said of a property. */
export interface PropertyNote {
  readonly description?: string;
  readonly schema?: object;
  readonly designType?: unknown;
}

const notes = new WeakMap<object, PropertyNote>();

/**
 * A note rides on a transform in a group that nobody asks for, so it never runs. Nest's `PartialType` and its kin
 * copy transforms and validation rules only, and a rule would put the property on the app's whitelist.
 */
export function noteProperty(note: PropertyNote): PropertyDecorator {
  return (prototype, property) => {
    const carrier = ({ value }: { value: unknown }): unknown => value;
    notes.set(carrier, { ...note, designType: Reflect.getMetadata('design:type', prototype, property) });
    Transform(carrier, { toClassOnly: true, groups: ['toolgate:note'] })(prototype, property);
  };
}

export function noteCarriedBy(transform: object): PropertyNote | undefined {
  return notes.get(transform);
}
