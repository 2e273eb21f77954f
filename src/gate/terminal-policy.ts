import type { Approval } from '../domain/approval';
import { printable } from '../domain/printable';
import { Verdict } from '../domain/verdict';
import { Terminal } from './terminal';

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
  const verdict = Verdict.prompt(async (approval, signal) => {
    const { input = process.stdin, output = process.stderr } = streams;
    const answer = await Terminal.on(input).ask(question(approval), output, signal);
    return signal?.aborted ? undefined : /^y(es)?$/i.test(answer.trim());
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
