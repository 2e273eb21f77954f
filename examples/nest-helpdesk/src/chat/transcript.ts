import { printable, type Approval, type Run } from 'toolgate';

/** What the chat page shows of a run. */
export function transcriptOf({ status, stopReason, messages, calls, pending }: Run) {
  const lines = messages.flatMap(({ role, content }) => {
    const blocks = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
    return blocks.flatMap((block): object[] => {
      if (block.type === 'text') return [{ kind: role, text: block.text }];
      if (block.type !== 'tool_use') return [];
      const call = calls.find(({ id }) => id === block.id);
      const approval = pending.find(({ callId }) => callId === block.id);
      return [
        { kind: 'call', tool: block.name, outcome: call?.outcome, approval: approval && promptOf(approval) },
      ];
    });
  });
  return { status, stopReason, lines };
}

/** The model chose these values, so a character that would hide or reorder text is spelled out. */
function promptOf({ id, summary, fields, requires, untrustedSources }: Approval) {
  const values = fields.map(({ label, value }) =>
    printable(`${label}: ${typeof value === 'string' ? value : JSON.stringify(value)}`),
  );
  return { id, summary: printable(summary), values, requires, untrustedSources };
}
