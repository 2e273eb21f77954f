import { randomUUID } from 'node:crypto';
import type { MessageEvent, NestInterceptor } from '@nestjs/common';
import type { ApplicationConfig } from '@nestjs/core';
import { map } from 'rxjs';
import { nest } from './nest-parts';

// A plain value survives a serializer's copy, and no other route's data can have it by chance.
const STAMP = randomUUID();
const DEEPEST_ENVELOPE = 3;

/** Marks an event as `streamRun`'s. Nest does not send the mark. */
export function stamped(event: MessageEvent): MessageEvent {
  return Object.assign(event, { toolgate: STAMP });
}

/**
 * An interceptor that wraps every response in `{ data }` wraps server-sent events too. That drops their name, and the
 * `retry` that keeps an EventSource from sending its message again, so an outermost one takes a run's events back out.
 */
export function unwrapRunEvents(config: ApplicationConfig): void {
  const interceptors = config.getGlobalInterceptors();
  const hasAny = interceptors.length + config.getGlobalRequestInterceptors().length > 0;
  if (hasAny && !interceptors.includes(unwrapper)) interceptors.unshift(unwrapper);
}

const unwrapper: NestInterceptor = {
  intercept: (context, next) =>
    Reflect.getMetadata(nest.constants.SSE_METADATA, context.getHandler())
      ? next.handle().pipe(map((value: unknown) => runEventIn(value, DEEPEST_ENVELOPE) ?? value))
      : next.handle(),
};

function runEventIn(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  if ('toolgate' in value && value.toolgate === STAMP) return value;
  if (depth === 0 || Array.isArray(value) || ArrayBuffer.isView(value)) return undefined;
  return Object.values(value)
    .map((inner) => runEventIn(inner, depth - 1))
    .find(Boolean);
}
