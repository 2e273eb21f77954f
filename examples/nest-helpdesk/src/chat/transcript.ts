import type { Run } from 'toolgate';

/** What the chat page shows of a run. */
export function transcriptOf({ status, stopReason, messages, calls, pending }: Run) {
  const lines = messages.flatMap(({ role, content }) => {
    const blocks = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
    return blocks.flatMap((block): object[] => {
      if (block.type === 'text') return [{ kind: role, text: block.text }];
      if (block.type !== 'tool_use') return [];
      const call = calls.find(({ id }) => id === block.id);
      const approval = pending.find(({ callId }) => callId === block.id);
      return [{ kind: 'call', tool: block.name, outcome: call?.outcome, approval }];
    });
  });
  return { status, stopReason, lines };
}
