import { createInterface, type Interface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Approval } from '../domain/approval';
import { printable } from '../domain/printable';
import { Verdict } from '../domain/verdict';

/** Long enough for the terminal to hand over what was typed earlier. */
const TYPE_AHEAD_MS = 30;

/**
 * For scripts: shows each write at a prompt, and waits for the person with no deadline.
 * Only "y" or "yes" approves; anything else, or the end of input, rejects.
 *
 * @example
 * new ToolRunner({ name: 'script', client, model, tools, store: memoryStore(), policy: terminalPolicy() });
 */
export function terminalPolicy(
  streams: { input?: NodeJS.ReadableStream; output?: NodeJS.WritableStream } = {},
): () => Verdict {
  let lines: Lines | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  const ask = async (approval: Approval, signal: AbortSignal | undefined): Promise<boolean | undefined> => {
    const { input = process.stdin, output = process.stderr } = streams;
    lines ??= new Lines(input);
    // A "y" that was typed before the question is no answer to it.
    if ('isTTY' in input && input.isTTY) await lines.dropTypedAhead();
    if (signal?.aborted) return undefined;
    output.write(question(approval));
    const answer = await lines.next(signal);
    if (answer === undefined || !('isTTY' in input)) output.write('\n');
    return signal?.aborted ? undefined : /^y(es)?$/i.test(answer?.trim() ?? '');
  };

  const verdict = Verdict.prompt((approval, signal) => {
    const answer = queue.then(() => ask(approval, signal));
    queue = answer.catch(() => undefined);
    return answer;
  });
  return () => verdict;
}

function question({ summary, tool, fields, untrustedSources }: Approval): string {
  const lines = [
    summary === tool ? tool : `${summary} (${tool})`,
    ...fields.map(({ label, value }) => `  ${label}: ${JSON.stringify(value)}`),
    ...(untrustedSources.length > 0
      ? [`Careful: Claude has read outsiders' text, from ${untrustedSources.join(', ')}.`]
      : []),
  ];
  return `\n${lines.map(printable).join('\n')}\nApprove? [y/N] `;
}

/** Reads only while someone waits for a line, so that the process can end. */
class Lines {
  private readonly reader: Interface;
  private readonly unread: string[] = [];
  private ended: boolean;
  private wake: (() => void) | undefined;

  constructor(input: NodeJS.ReadableStream) {
    this.ended = !input.readable;
    this.reader = createInterface({ input, terminal: false, crlfDelay: Infinity });
    this.reader.on('line', (line) => {
      this.unread.push(line);
      this.wake?.();
    });
    this.reader.on('close', () => {
      this.ended = true;
      this.wake?.();
    });
  }

  async dropTypedAhead(): Promise<void> {
    await this.reading(sleep(TYPE_AHEAD_MS));
    this.unread.length = 0;
  }

  async next(signal: AbortSignal | undefined): Promise<string | undefined> {
    if (this.unread.length === 0 && !this.ended) {
      const onAbort = (): void => this.wake?.();
      signal?.addEventListener('abort', onAbort);
      await this.reading(new Promise<void>((resolve) => (this.wake = resolve)));
      signal?.removeEventListener('abort', onAbort);
    }
    return this.unread.shift();
  }

  private async reading(until: Promise<void>): Promise<void> {
    if (!this.ended) this.reader.resume();
    await until;
    if (!this.ended) this.reader.pause();
  }
}
