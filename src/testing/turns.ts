import { blocksOf, type ScriptedBlock, type WireMessage } from './wire';

export interface Turn {
  role: string;
  /** Of its last message, as the API's errors write it: `messages.3`. */
  path: string;
  blocks: { block: ScriptedBlock; path: string }[];
}

/** The conversation as the API reads it: neighbouring messages of one role are one turn. */
export function turnsOf(messages: readonly WireMessage[]): Turn[] {
  const turns: Turn[] = [];
  messages.forEach(({ role, content }, index) => {
    if (turns.at(-1)?.role !== role) turns.push({ role, path: '', blocks: [] });
    const turn = turns.at(-1)!;
    turn.path = `messages.${index}`;
    blocksOf(content).forEach((block, at) => turn.blocks.push({ block, path: `${turn.path}.content.${at}` }));
  });
  return turns;
}
