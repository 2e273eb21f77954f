import type { Reply, ReplyListener } from '../claude/claude';
import { isGrammarRefusal } from '../claude/grammar-refusal';
import { untrustedInReply } from '../claude/untrusted-sources';
import { messageOf } from '../domain/errors';
import { totalTokens } from '../domain/usage';
import type { ReadPool } from '../gate/read-pool';
import type { NewEvent } from '../journal/journal-event';
import { callView } from '../journal/views';
import type { Session } from './session';
import type { KnownSetup } from './setups';

/** Sends the history and stages the reply. Stages no reply if the session was interrupted or the setup had to be replaced. */
export async function takeTurn(session: Session, known: KnownSetup, reads: ReadPool): Promise<void> {
  const { gate, journal, signal, emit } = session;
  const { id: runId, messages, container, thread, lastReply } = journal.state;
  const first = lastReply === undefined;
  emit?.({ type: 'request', runId });
  let reply: Reply;
  try {
    const listener = listenerOf(session, reads);
    reply = await gate.claude.ask({
      setup: known.setup,
      messages,
      first,
      container,
      thread,
      signal,
      listener,
    });
  } catch (error) {
    if (signal?.aborted || (first && isGrammarRefusal(error) && (await relaxSetup(session, known, error))))
      return;
    throw error;
  }
  if (reply.content.length === 0 && reply.next === 'stop') emit?.({ type: 'discard', runId });
  journal.stage(replied(session, reply));
  if (emit) for (const call of journal.state.batch) emit({ type: 'call', runId, call: callView(call) });
}

function listenerOf({ gate, journal, emit }: Session, reads: ReadPool): ReplyListener {
  const runId = journal.state.id;
  return {
    delta: emit && ((type, text) => emit({ type, runId, text })),
    toolUse({ id, name, input }) {
      if (!gate.catalog.tools.get(name)?.write) void reads.result(id, name, input);
    },
    discard(usage) {
      reads.cancel();
      if (totalTokens(usage) > 0) journal.stage({ type: 'reply_discarded', usage });
      emit?.({ type: 'discard', runId });
    },
  };
}

function replied({ gate }: Session, reply: Reply): NewEvent {
  const writes: { callId: string; shape: string }[] = [];
  for (const block of reply.content) {
    if (block.type !== 'tool_use') continue;
    const tool = gate.catalog.tools.get(block.name);
    if (tool?.write) writes.push({ callId: block.id, shape: tool.shape });
  }
  const untrusted = untrustedInReply(reply.content);
  return {
    type: 'replied',
    ...reply,
    ...(writes.length > 0 && { writes }),
    ...(untrusted.length > 0 && { untrusted }),
  };
}

/** Nothing is signed before the first reply, so until then the run can still start over with fewer strict tools. */
async function relaxSetup(
  { gate, journal, output }: Session,
  known: KnownSetup,
  refusal: unknown,
): Promise<boolean> {
  if ((known.setup.output && !output) || !gate.catalog.relax(known.setup.tools, messageOf(refusal)))
    return false;
  const { id } = await gate.setups.current(journal.state.actor, output);
  if (id === known.id) return false;
  journal.stage({ type: 'setup_replaced', setup: id });
  return true;
}
