import type { Logger } from '../domain/logger';

/** A logger can throw, as on an error that holds a cycle. That must change no outcome, so the console gets the entry. */
export function steadyLogger(logger: Logger): Logger {
  const at =
    (level: keyof Logger) =>
    (message: string, ...details: unknown[]): void => {
      try {
        logger[level](message, ...details);
      } catch {
        console[level](message, ...details);
      }
    };
  return { warn: at('warn'), error: at('error') };
}
