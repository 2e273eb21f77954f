/**
 * Where toolgate reports. The console fits.
 *
 * @example
 * const logger: Logger = { warn: (message) => log.warn(message), error: (message, err) => log.error({ err }, message) };
 */
export interface Logger {
  warn(message: string, ...details: unknown[]): void;
  error(message: string, ...details: unknown[]): void;
}
