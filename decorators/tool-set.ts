import 'reflect-metadata';

/**
 * What `@ToolSet` takes.
 *
 * @example
 * const options: ToolSetOptions = { prefix: 'erp' };
 */
export interface ToolSetOptions {
  readonly prefix: string;
}

const TOOL_SET = 'toolgate:tool-set';

/**
 * Puts a prefix before the default name of each tool of a class, inherited ones too.
 *
 * @example
 * \@ToolSet({ prefix: 'erp' })
 * class Purchasing {} // its getOrder is erp_get_order
 */
export function ToolSet(options: ToolSetOptions): ClassDecorator {
  return (target) => Reflect.defineMetadata(TOOL_SET, { options }, target.prototype);
}

export function toolSetOf(prototype: object): { readonly options: ToolSetOptions | undefined } | undefined {
  return Reflect.getMetadata(TOOL_SET, prototype);
}
