import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

type Input = NodeJS.ReadableStream & { readonly isTTY?: boolean; readonly readableFlowing?: boolean | null };

/** Long enough for the terminal to hand over what was typed earlier. */
const TYPE_AHEAD_MS = 30;

/** Asks one question at a time. There is one for each input, so that a line never answers two questions. */
export class Terminal {
  private static readonly all = new WeakMap<Input, Terminal>();
  private readonly unread: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private ended: boolean;
  private isReading = false;
  private wake: (() => void) | undefined;

  private constructor(private readonly input: Input) {
    const wasFlowing = input.readableFlowing;
    this.ended = !input.readable;
    createInterface({ input, terminal: false, crlfDelay: Infinity })
      .on('line', (line) => {
        // If the input flows between questions, the line is meant for the app's own reader.
        if (this.isReading || !input.readableFlowing) this.unread.push(line);
        this.wake?.();
      })
      .on('close', () => {
        this.ended = true;
        this.wake?.();
      });
    if (!wasFlowing) input.pause();
  }

  static on(input: Input): Terminal {
    const terminal = Terminal.all.get(input) ?? new Terminal(input);
    Terminal.all.set(input, terminal);
    return terminal;
  }

  /** The answer is empty at the end of input, and when `signal` fires. */
  ask(question: string, output: NodeJS.WritableStream, signal: AbortSignal | undefined): Promise<string> {
    const answer = this.queue.then(async () => {
      if (this.input.isTTY) await this.dropTypedAhead();
      if (signal?.aborted) return '';
      output.write(question);
      const line = await this.nextLine(signal);
      if (line === undefined || !this.input.isTTY) output.write('\n');
      return line ?? '';
    });
    this.queue = answer.catch(() => undefined);
    return answer;
  }

  /** A "y" that was typed before the question is no answer to it. */
  private async dropTypedAhead(): Promise<void> {
    await this.reading(sleep(TYPE_AHEAD_MS));
    this.unread.length = 0;
  }

  private async nextLine(signal: AbortSignal | undefined): Promise<string | undefined> {
    if (this.unread.length === 0 && !this.ended) {
      const onAbort = (): void => this.wake?.();
      signal?.addEventListener('abort', onAbort);
      await this.reading(new Promise<void>((resolve) => (this.wake = resolve)));
      signal?.removeEventListener('abort', onAbort);
    }
    return this.unread.shift();
  }

  /** Leaves the input as it was: paused lets the process end, and flowing keeps the app's own reader going. */
  private async reading(until: Promise<void>): Promise<void> {
    const wasFlowing = this.input.readableFlowing;
    this.isReading = true;
    this.input.resume();
    await until;
    this.isReading = false;
    if (!wasFlowing) this.input.pause();
  }
}
