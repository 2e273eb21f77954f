import type { ExceptionFilter } from '@nestjs/common';
import { isObservable, lastValueFrom } from 'rxjs';
import type { Class } from '../domain/class';
import { nest } from './nest-parts';
import type { ToolMethod } from './tool-method';
import type { ToolRequest } from './tool-request';
import { ToolResponse } from './tool-response';

/** Nest lets an interceptor or a filter give an Observable, whose last value is the result. */
export async function settle(result: unknown): Promise<unknown> {
  const value = await result;
  return isObservable(value) ? lastValueFrom(value, { defaultValue: undefined }) : value;
}

/** Gives what the nearest matching filter returns or sends. An error status that it sends is thrown as an `HttpException`. */
export async function applyFilters(
  error: unknown,
  filters: readonly ExceptionFilter[],
  tool: ToolMethod,
  request: ToolRequest,
): Promise<unknown> {
  const filter = filters.findLast((candidate) => {
    const types = caughtBy(candidate);
    return types.length === 0 || types.some((type) => error instanceof type);
  });
  if (!filter) throw error;

  const response = new ToolResponse();
  const host = nest.guards.createContext([request, response], tool.host, tool.handler);
  const returned = await settle(filter.catch(error, host));
  // Some catch-alls answer every error with 200 or 400. That says neither that nothing changed, nor that the model may read it.
  const catchesAll = caughtBy(filter).every((type) => type.name === 'Error');
  if (catchesAll && (response.statusCode === 400 || (response.headersSent && response.statusCode < 400)))
    throw error;
  if (response.statusCode >= 400) {
    throw new nest.common.HttpException((response.body ?? '') as string, response.statusCode, {
      cause: error,
    });
  }
  if (response.headersSent) return response.body;
  if (returned === undefined) throw error;
  // A GraphQL filter returns the error to report.
  if (returned instanceof Error) throw returned;
  return returned;
}

/** The exception classes of a filter's `@Catch()`. None means all. */
function caughtBy(filter: ExceptionFilter): readonly Class[] {
  return (Reflect.getMetadata(nest.constants.FILTER_CATCH_EXCEPTIONS, filter.constructor) ?? []) as Class[];
}
