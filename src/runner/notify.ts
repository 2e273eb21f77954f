import type { Logger } from '../domain/logger';

/** Calls an app's listener. Whatever it throws or rejects with is logged, and changes nothing. */
export function notify<T>(listener: (value: T) => unknown, value: T, logger: Logger, name: string): void {
  try {
    const result = listener(value) as Partial<Promise<unknown>> | undefined;
    if (typeof result?.catch === 'function')
      result.catch((error: unknown) => logger.error(`toolgate: ${name} failed.`, error));
  } catch (error) {
    logger.error(`toolgate: ${name} failed.`, error);
  }
}
