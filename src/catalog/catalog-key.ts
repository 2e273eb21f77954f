/** Where a runner keeps its `Catalog` for `toolgate check`, which may have been loaded from another copy of this package. */
export const CATALOG: unique symbol = Symbol.for('toolgate.catalog');
