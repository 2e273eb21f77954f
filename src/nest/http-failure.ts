import { STATUS_CODES } from 'node:http';
import { ToolFailure } from '../domain/errors';
import { nest } from './nest-parts';

/** A 4xx was written for the caller, so the model may read it. Any other error stays hidden. */
export function httpFailure(error: unknown): ToolFailure | undefined {
  if (!(error instanceof nest.common.HttpException)) return undefined;
  const status = error.getStatus();
  if (!(status >= 400 && status < 500)) return undefined;
  return new ToolFailure(textOf(error.getResponse()) || (STATUS_CODES[status] ?? `Error ${status}`), {
    cause: error,
  });
}

function textOf(body: unknown): string {
  if (typeof body === 'string') return body;
  // `new BadRequestException(error)` wraps an error that was not written for the caller.
  if (body === null || body === undefined || body instanceof Error) return '';
  if (Array.isArray(body)) return body.map(textOf).join('; ');
  const { message } = body as { message?: unknown };
  return message === undefined ? JSON.stringify(body) : textOf(message);
}
