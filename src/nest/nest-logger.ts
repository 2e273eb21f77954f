import { inspect } from 'node:util';
import type { Logger } from '../domain/logger';
import { nest } from './nest-parts';

/** Nest's logger takes a last string for the context and an error's second argument for its stack. */
export function nestLogger(runnerName?: string): Logger {
  const logger = new nest.common.Logger(runnerName === undefined ? 'Toolgate' : `Toolgate:${runnerName}`);
  const shown = (details: unknown[]) => details.map((detail) => inspect(detail));
  return {
    warn: (message, ...details) => logger.warn([message, ...shown(details)].join(' ')),
    error: (message, ...details) => logger.error(message, shown(details).join('\n') || undefined),
  };
}
