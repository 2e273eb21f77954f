import type { RunEvent } from 'toolgate';

let speaking = false;

/** Control characters in the model's text could redraw the terminal, and with it the question that follows. */
const inert = (text: string) => text.replace(/[^\P{C}\n]/gu, '');

export function endSpeech(): void {
  if (speaking) process.stdout.write('\n');
  speaking = false;
}

export function showEvent(event: RunEvent): void {
  if (event.type === 'text') {
    process.stdout.write((speaking ? '' : '\nClaude: ') + inert(event.text));
    speaking = true;
    return;
  }
  endSpeech();
  if (event.type === 'discard') console.log('  [that reply broke off, and is asked for again]');
  if (event.type === 'result') console.log(inert(`  [${event.call.tool}: ${event.call.outcome}]`));
}
