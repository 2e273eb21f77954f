import type { ExceptionFilter } from '@nestjs/common';
import { isObservable, lastValueFrom } from 'rxjs';
import { nest } from './nest-parts';
import { caughtBy, type ToolMethod } from './tool-method';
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
