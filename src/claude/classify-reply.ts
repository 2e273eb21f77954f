import type { ContentBlock } from '../domain/message';
import { answeredId, isThinking, sendable } from './blocks';
import type { Reply } from './claude';
import { BrokenReplyError, type ReplyDraft } from './reply-draft';

export const SCHEMA_FAILED = 'schema_enforcement_failed';

const NEXT = new Map<string, Reply['next']>([
  ['tool_use', 'tools'],
  ['end_turn', 'done'],
  ['stop_sequence', 'done'],
  ['pause_turn', 'continue'],
  ['compaction', 'continue'],
]);

/** Decides what follows a reply and what of it is kept. Throws if it claims to be whole and is not. */
export function classifyReply(draft: ReplyDraft, threaded: boolean): Reply {
  if (!draft.ended) throw new BrokenReplyError('its stream ended early');
  const stopReason = draft.stopReason ?? 'unknown';
  const next = NEXT.get(stopReason) ?? 'stop';
  // A stop sequence can fall anywhere, as a token limit can.
  if (draft.flaw && next !== 'stop' && stopReason !== 'stop_sequence') throw new BrokenReplyError(draft.flaw);

  const voided = stopReason === 'refusal' || stopReason === SCHEMA_FAILED;
  const content = voided ? [] : sendable(withoutLooseEnds(draft, next));
  if (next === 'tools' && !content.some((block) => block.type === 'tool_use')) {
    throw new BrokenReplyError('it stopped for tool use without calling a tool');
  }

  const reply: { -readonly [K in keyof Reply]: Reply[K] } = { next, stopReason, content, usage: draft.usage };
  if (draft.stopDetails !== undefined) reply.stopDetails = draft.stopDetails;
  if (draft.container !== undefined) reply.container = draft.container;
  const whole = content.length > 0 && content.length === draft.content.length;
  if (threaded && whole && next !== 'stop' && !draft.flaw && !draft.fellBack) reply.threadId = draft.id;
  return reply;
}

/** Leaves out the calls that will never be answered. */
function withoutLooseEnds({ content, fellBack }: ReplyDraft, next: Reply['next']): readonly ContentBlock[] {
  if (next === 'tools' && !fellBack) return content;
  // Before a handover stands the work of a model that declined: only its text and finished server calls count.
  const handover = content.findLastIndex(({ type }) => (type as string) === 'fallback');
  const answered = new Set(content.map(answeredId));
  const serverGoesOn = next === 'tools' || next === 'continue';
  let cut = false;
  return content.filter((block, index) => {
    const current = index > handover;
    // Thinking is signed over what came before it.
    if (isThinking(block)) return current && !cut;
    let kept = true;
    if (block.type === 'tool_use') kept = current && next === 'tools';
    else if (block.type === 'server_tool_use') kept = answered.has(block.id) || (current && serverGoesOn);
    cut ||= current && !kept;
    return kept;
  });
}
