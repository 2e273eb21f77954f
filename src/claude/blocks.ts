import type { ContentBlock, Message } from '../domain/message';

export function blocksOf({ content }: Message): readonly ContentBlock[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

export function isThinking(block: ContentBlock): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}

/** The id of the call that a result of any kind answers. */
export function answeredId(block: ContentBlock): string | undefined {
  return (block as { tool_use_id?: string }).tool_use_id;
}

/** Leaves out what the API refuses to take back: blank text, and thinking at the end. Never changes a block. */
export function sendable(blocks: readonly ContentBlock[]): ContentBlock[] {
  const kept: ContentBlock[] = [];
  for (const block of blocks) {
    if (block.type !== 'text' || /\S/.test(block.text)) kept.push(block);
    else if (block.text !== '') {
      // Cited passages come with the spaces between them as blocks of their own.
      const before = kept.at(-1);
      if (before?.type === 'text') kept[kept.length - 1] = { ...before, text: before.text + block.text };
    }
  }
  kept.length = kept.findLastIndex((block) => !isThinking(block)) + 1;
  return kept;
}
