import type { Actor } from '../domain/actor';
import { copyJson } from '../domain/json';
import type { RunEvent } from '../domain/run-event';
import type { Shift } from '../gate/gate';
import type { Journal } from '../gate/journal';
import type { NewEvent } from '../journal/journal-event';
import type { Checked, InputSpec } from '../schema/input-spec';
import type { Engine } from './engine';
import { notify } from './notify';

/** One call of `run`, `send` or `resume`, or one worker's turn at a run. */
export interface Session extends Shift {
  readonly gate: Engine;
  readonly output: InputSpec | undefined;
  /** The last check of the typed answer, so that its validators and transforms run once. */
  answer: { readonly text: string; readonly checked: Checked } | undefined;
  /** Nobody may be there to try again, so a failure is left for a worker. */
  retries: boolean;
}

export interface SessionOptions {
  readonly output?: InputSpec | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onEvent?: ((event: RunEvent) => unknown) | undefined;
  readonly handsOver?: boolean;
}

const NOTHING_OFFERED = new Map<never, never>();

export function openSession(engine: Engine, journal: Journal, options: SessionOptions): Session {
  const { output, signal, onEvent, handsOver = false } = options;
  // A listener gets its own copy of whatever the gate may still read.
  const emit =
    onEvent &&
    ((event: RunEvent): void =>
      notify(
        onEvent,
        'call' in event || 'approval' in event ? copyJson(event) : event,
        engine.logger,
        'onEvent',
      ));
  return {
    gate: engine,
    journal,
    offered: NOTHING_OFFERED,
    output,
    signal,
    emit,
    handsOver,
    answer: undefined,
    retries: handsOver,
  };
}

/** Takes the run. The caller's roles of today replace those in the journal. */
export function claim({ state, lease }: Journal, actor?: Actor): NewEvent {
  const hasChanged = actor && JSON.stringify(actor.roles) !== JSON.stringify(state.actor.roles);
  return { type: 'claimed', owner: lease.owner, ...(hasChanged && { actor }) };
}
