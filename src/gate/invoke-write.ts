import type { Invocation } from '../catalog/resolver';
import type { Attempt } from './attempt';
import { failureOf } from './failure-of';
import { told, unknown, type Settlement } from './settlement';

type Ending = { readonly value: unknown } | { readonly error: unknown };

/** Calls a write's handler at most once, inside the resolver's wrapper, and says only what is certain. Never rejects. */
export async function invokeWrite(attempt: Attempt, invocation: Invocation): Promise<Settlement> {
  const { resolver } = attempt.shift.gate;
  const handler: { running?: Promise<unknown>; ended?: Promise<Ending>; hasEnded?: true; barred?: true } = {};
  const next = (): Promise<unknown> => {
    if (handler.running) return handler.running;
    if (handler.barred || attempt.isCancelled)
      return Promise.reject(new Error('This write can no longer start.'));
    handler.running = (async () => {
      try {
        return await attempt.callHandler(invocation);
      } finally {
        handler.hasEnded = true;
      }
    })();
    handler.ended = endingOf(() => handler.running);
    return handler.running;
  };

  const outer = await endingOf(() => (resolver.around ? resolver.around(invocation, next) : next()));
  handler.barred = true;
  if (!handler.ended) {
    return attempt.failed(
      'error' in outer ? outer.error : new Error('An interceptor answered without calling the handler.'),
    );
  }
  // A wrapper that gave up while the handler ran, as on a timeout of its own, knows nothing of the outcome.
  const outerSawIt = handler.hasEnded;
  const inner = await handler.ended;

  if ('value' in inner)
    return 'value' in outer ? succeeded(attempt, outer.value) : uncertain(attempt, outer.error);
  const errors = outerSawIt && 'error' in outer ? [outer.error, inner.error] : [inner.error];
  for (const error of new Set(errors)) {
    const failure = failureOf(attempt.shift.gate, error);
    if (failure !== undefined) return attempt.refusedByHandler(failure);
  }
  return uncertain(attempt, inner.error);
}

async function endingOf(work: () => unknown): Promise<Ending> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error };
  }
}

function succeeded(attempt: Attempt, result: unknown): Settlement {
  try {
    return attempt.succeeded(result);
  } catch (error) {
    const cause = attempt.hide('succeeded, but its result could not be encoded', error);
    return told('succeeded', `Done. Its result can't be shown because of ${cause}.`);
  }
}

function uncertain(attempt: Attempt, error: unknown): Settlement {
  const what =
    'threw, so its outcome is unknown until admin.reconcile() settles it. If nothing changed, throw ToolFailure or use mapError';
  return unknown(`the call ended with ${attempt.hide(what, error)}.`);
}
