import type { Class } from '../../domain/class';

/**
 * What is declared for one place in a value, and for the items of any list, set or map there.
 * Classes are found by place, never by name, so stored values outlive a rename.
 */
export interface Layout {
  readonly description?: string | undefined;
  /** By discriminator value, or under the empty string. */
  readonly classes?: ReadonlyMap<string, ClassLayout>;
  /** What each number of a numeric enum stands for. */
  readonly names?: ReadonlyMap<unknown, string> | undefined;
  /** The discriminator's name. */
  readonly tag?: string | undefined;
  /** The layout of a plain object's declared property. */
  field?(key: string): Layout | undefined;
}

export interface ClassLayout {
  readonly type: Class;
  field(key: string): Layout | undefined;
}
