import { marking } from './member-marks';

/**
 * What `@Arg` takes.
 *
 * @example
 * const options: ArgOptions = { description: 'Most rows to return', optional: true, rules: [IsInt(), Max(50)] };
 */
export interface ArgOptions {
  readonly description?: string;
  /** The model may leave it out. A `?` or a default value on the parameter is invisible at run time. */
  readonly optional?: boolean;
  /**
   * Where type metadata can't tell: `String`, `Number`, `Boolean`, `Date`, a DTO class, an enum, or a list such as `[String]`.
   * An enum parameter without it takes any string or number.
   */
  readonly type?: object;
  /** class-validator decorators, such as `[IsInt(), Min(1)]`. */
  readonly rules?: readonly PropertyDecorator[];
}

/**
 * Makes one parameter of a `@Tool` method a named input.
 *
 * @example
 * getOrder(@Arg('orderId', { description: 'Ten digits', rules: [Matches(/^\d{10}$/)] }) orderId: string) {}
 */
export function Arg(name: string, options: ArgOptions = {}): ParameterDecorator {
  return marking({ kind: 'Arg', name, options });
}
