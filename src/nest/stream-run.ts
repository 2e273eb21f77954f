import { randomUUID } from 'node:crypto';
import type { MessageEvent } from '@nestjs/common';
import { Observable, share } from 'rxjs';
import { RunAccessError, RunConflictError, RunFailedError } from '../domain/errors';
import type { Run } from '../domain/run';
import type { RunEvent } from '../domain/run-event';
import type { RunOptions } from '../runner/call-options';
import type { ToolRunner } from '../runner/tool-runner';
import { chatEvent, doneEvent, type ChatEvent } from './chat-event';
import { nestLogger } from './nest-logger';
import { stamped } from './unwrap-run-events';

/**
 * `input` alone starts a run, with `runId` it is the next message, and `runId` alone resumes or follows the run.
 *
 * @example
 * const options: StreamRunOptions = { actor: request.user, input: 'Where is my order?' };
 */
export interface StreamRunOptions extends Pick<RunOptions, 'actor' | 'output' | 'requestId' | 'signal'> {
  /** The user's message. Only text, so that a client can't supply a history of its own making. */
  readonly input?: string | undefined;
  readonly runId?: string | undefined;
  /** The data to send for an event, or undefined for none. `shown` is what goes out by default. */
  readonly view?: (event: RunEvent, shown: ChatEvent | undefined) => object | undefined;
}

// The longest delay that a timer takes, about 25 days.
const NEVER_MS = 2 ** 31 - 1;

/**
 * Streams a run from an `@Sse()` route. The run goes on if the client leaves, and errors are logged, not sent.
 *
 * @example
 * \@Sse('chat')
 * chat(@Req() request: { user: Actor }, @Query('input') input?: string, @Query('runId') runId?: string) {
 *   return streamRun(this.runner, { actor: request.user, input, runId });
 * }
 */
export function streamRun(runner: ToolRunner, options: StreamRunOptions): Observable<MessageEvent> {
  return new Observable<MessageEvent>((subscriber) => {
    // An EventSource reconnects by itself, which would send the message again.
    let mayReconnect = options.input === undefined || Boolean(options.requestId);
    const send = (type: string, data: object | undefined) => {
      if (!data) return;
      const stopsReconnecting = !mayReconnect || type === 'done' || type === 'failure';
      subscriber.next(stamped({ type, data, ...(stopsReconnecting && { retry: NEVER_MS }) }));
      mayReconnect = true;
    };
    const onEvent = (event: RunEvent) =>
      send(event.type, options.view ? options.view(event, chatEvent(event)) : chatEvent(event));

    void work(runner, options, onEvent)
      .then(doneEvent, (error: unknown) => failureEvent(error))
      .then((last) => {
        send(last.type, last);
        subscriber.complete();
      });
  }).pipe(share({ resetOnComplete: false, resetOnRefCountZero: false }));
}

class BadRequest extends Error {}

async function work(
  runner: ToolRunner,
  options: StreamRunOptions,
  onEvent: (event: RunEvent) => void,
): Promise<Run> {
  const { input, runId, actor, output, requestId, signal } = options;
  for (const [name, value] of Object.entries({ input, runId, requestId })) {
    if (value !== undefined && typeof value !== 'string') throw new BadRequest(`${name} must be text.`);
  }
  const common = { actor: actor as NonNullable<typeof actor>, output, signal, onEvent };
  if (runId && input === undefined) return runner.resume(runId, common);
  if (!input?.trim()) throw new BadRequest('The message is empty.');
  const message = { ...common, input, requestId: requestId || undefined };
  return runId ? runner.send(runId, message) : runner.run(message);
}

function failureEvent(error: unknown): ChatEvent {
  const type = 'failure';
  if (error instanceof BadRequest) return { type, status: 400, message: error.message };
  if (error instanceof RunAccessError)
    return { type, status: 404, message: 'There is no such conversation.' };
  if (error instanceof RunConflictError) {
    return { type, status: 409, message: "The conversation can't take this message now. Try again shortly." };
  }
  const reference = randomUUID().slice(0, 8);
  nestLogger().error(`A streamed run failed (reference ${reference}).`, error);
  const runId = error instanceof RunFailedError ? error.run.id : undefined;
  return { type, runId, status: 500, message: `Something went wrong (reference ${reference}).` };
}
