import { ToolRunner } from '../runner/tool-runner';

type Method = (...args: unknown[]) => unknown;

/**
 * A `ToolRunner` that can be injected before the real one can be built, which is only once every provider exists.
 * Injecting it, and Nest's search for hooks on it, build nothing. `track` sees each piece of asynchronous work.
 */
export function deferredRunner(
  real: () => ToolRunner,
  track: (work: Promise<unknown>) => Promise<unknown> = (work) => work,
): ToolRunner {
  const runner = Object.create(ToolRunner.prototype) as ToolRunner;
  for (const key of [...Reflect.ownKeys(ToolRunner.prototype), 'admin']) {
    if (key === 'constructor') continue;
    const method = Reflect.getOwnPropertyDescriptor(ToolRunner.prototype, key)?.value as Method | undefined;
    const forward = (...args: unknown[]) => {
      const result = method?.apply(real(), args);
      return result instanceof Promise ? track(result) : result;
    };
    const member = method
      ? { value: forward, writable: true }
      : { get: (): unknown => Reflect.get(real(), key) };
    Object.defineProperty(runner, key, { ...member, configurable: true });
  }
  return runner;
}
