import { LONGEST_TIMER_MS } from '../domain/longest-timer';
import { Attempt, Refusal } from './attempt';
import type { Shift } from './gate';
import { ABORTED, told, type Settlement } from './settlement';
import { traceTool } from './spans';

interface Read {
  readonly attempt: Attempt;
  readonly input: unknown;
  readonly result: Promise<Settlement>;
  /** The first of the handler, the timeout and a cancellation settles it. */
  readonly finish: (settlement: Settlement) => void;
}

/** The reads of one reply, a bounded number at a time. They may start before the reply is known to be good. */
export class ReadPool {
  private readonly results = new Map<string, Promise<Settlement>>();
  private readonly unfinished = new Set<Read>();
  private readonly waiting: Read[] = [];
  private running = 0;

  constructor(private readonly shift: Shift) {}

  /** Starts the read unless it has been started. Never rejects. */
  result(callId: string, tool: string, input: unknown): Promise<Settlement> {
    let result = this.results.get(callId);
    if (!result) {
      const attempt = Attempt.at(this.shift, callId, tool);
      result =
        attempt instanceof Refusal ? Promise.resolve(attempt.settlement) : this.enqueue(attempt, input);
      this.results.set(callId, result);
    }
    return result;
  }

  /** Signals the reads under way, starts no more of them, and forgets every result. */
  cancel(): void {
    this.waiting.length = 0;
    for (const read of this.unfinished) {
      read.finish(ABORTED);
      read.attempt.cancel();
    }
    this.results.clear();
  }

  private enqueue(attempt: Attempt, input: unknown): Promise<Settlement> {
    let resolve: Read['finish'];
    const read: Read = {
      attempt,
      input,
      result: new Promise((settle) => (resolve = settle)),
      finish: (settlement) => {
        this.unfinished.delete(read);
        resolve(settlement);
      },
    };
    this.unfinished.add(read);
    if (this.running < this.shift.gate.limits.readConcurrency) void this.work(read);
    else this.waiting.push(read);
    return read.result;
  }

  private async work(first: Read): Promise<void> {
    this.running += 1;
    for (let read: Read | undefined = first; read; read = this.waiting.shift()) {
      const { attempt, input, result, finish } = read;
      const timer = setTimeout(timeOut, Math.min(attempt.timeoutMs, LONGEST_TIMER_MS), read);
      await traceTool(attempt, () => {
        void runRead(attempt, input).then(finish);
        return result;
      });
      clearTimeout(timer);
    }
    this.running -= 1;
  }
}

function timeOut({ attempt, finish }: Read): void {
  finish(told('failed', `The call timed out after ${attempt.timeoutMs} ms.`));
  attempt.cancel();
}

async function runRead(attempt: Attempt, input: unknown): Promise<Settlement> {
  try {
    const invocation = await attempt.accept(input, false);
    if (invocation instanceof Refusal) return invocation.settlement;
    if (attempt.isCancelled) return ABORTED;
    const { resolver } = attempt.shift.gate;
    const handler = (): unknown => attempt.callHandler(invocation);
    return attempt.succeeded(await (resolver.around ? resolver.around(invocation, handler) : handler()));
  } catch (error) {
    return attempt.isCancelled ? ABORTED : attempt.failed(error);
  }
}
