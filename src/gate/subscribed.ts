interface Observable {
  subscribe: unknown;
  forEach(next: (value: unknown) => void): Promise<void>;
}

/** An Observable, such as Nest's HttpService gives, does nothing until it is subscribed to. Its last value is the result. */
export function subscribed(result: unknown): unknown {
  if (typeof (result as Partial<PromiseLike<unknown>> | null)?.then === 'function') {
    return (result as PromiseLike<unknown>).then(subscribed);
  }
  const source = result as Partial<Observable> | null | undefined;
  if (typeof source?.subscribe !== 'function' || typeof source.forEach !== 'function') return result;
  let last: unknown;
  return source.forEach((value) => (last = value)).then(() => last);
}
