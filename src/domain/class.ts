/** A class, abstract or not, whatever its constructor takes. */
export type Class<T = object> = abstract new (...args: never[]) => T;
