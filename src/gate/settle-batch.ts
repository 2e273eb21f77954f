import { randomUUID } from 'node:crypto';
import { DEFAULT_EXPIRY_MS } from '../domain/verdict';
import { openApprovalOf, pendingCalls, type CallState } from '../journal/run-state';
import { callView } from '../journal/views';
import type { Shift } from './gate';
import { judgeWrite } from './judge-write';
import type { ReadPool } from './read-pool';
import { runWrite } from './run-write';
import {
  ABORTED,
  BARRED,
  cutShort,
  EXPIRED,
  INTERRUPTED,
  settled,
  SUPERSEDED,
  type Settlement,
} from './settlement';
import type { Need } from './still-needed';

const MAX_STARTS = 3;
const END_OF_TIME = Date.UTC(9999, 11, 31);

function isWrite({ gate }: Shift, call: CallState): boolean {
  return call.shape !== undefined || gate.catalog.tools.get(call.tool)?.write !== undefined;
}

/** Takes the last reply's calls as far as they can go. Calls that are left wait for people, or for the next worker. */
export async function settleBatch(shift: Shift, reads: ReadPool): Promise<void> {
  const { journal, signal } = shift;
  if (!signal?.aborted) await settleReads(shift, reads);

  // Judged in order, each when the ones before it have run. After the first that waits, the rest only open their approvals.
  let waiting = false;
  for (const { id } of pendingCalls(journal.state)) {
    if (signal?.aborted) break;
    waiting = (await advanceWrite(shift, id, waiting)) || waiting;
  }

  if (!signal?.aborted || shift.handsOver) return;
  for (const call of pendingCalls(journal.state)) {
    journal.stage(cutShort(call, ABORTED));
    emitResult(shift, call.id);
  }
}

async function settleReads(shift: Shift, reads: ReadPool): Promise<void> {
  const { signal } = shift;
  const cancel = (): void => reads.cancel();
  signal?.addEventListener('abort', cancel);
  await Promise.all(
    pendingCalls(shift.journal.state)
      .filter((call) => !isWrite(shift, call))
      .map(async ({ id, tool, input }) => {
        const settlement = await reads.result(id, tool, input);
        if (settlement !== ABORTED) settle(shift, id, settlement);
      }),
  );
  signal?.removeEventListener('abort', cancel);
}

/** True if the write is left waiting. */
async function advanceWrite(shift: Shift, callId: string, isBehind: boolean): Promise<boolean> {
  const { journal } = shift;
  // A late result may have lifted the bar, or a vote beaten the deadline; storing what is staged also brings those in.
  const known = journal.state.calls.get(callId);
  if (known && obstacleTo(shift, known)) await journal.flush();
  const call = journal.state.calls.get(callId);
  if (call?.outcome !== 'pending') return false;
  if (call.start) return recoverWrite(shift, call);

  const obstacle = obstacleTo(shift, call);
  if (obstacle) return settle(shift, callId, obstacle);
  if (openApprovalOf(call) || (isBehind && call.proposal)) return true;

  const judgement = await judgeWrite(shift, call);
  if (shift.signal?.aborted) return true;
  if (judgement.kind === 'refused') return settle(shift, callId, judgement.settlement);
  if (judgement.kind === 'ask') return openApproval(shift, callId, judgement.need);
  if (isBehind) return true;
  // The policy may have taken a while.
  if (hasExpired(call, journal.now())) return settle(shift, callId, EXPIRED);
  await runWrite(shift, judgement);
  emitResult(shift, callId);
  return false;
}

function obstacleTo({ journal }: Shift, call: CallState): Settlement | undefined {
  if (journal.state.holdsInput) return SUPERSEDED;
  if (journal.state.unknown.length > 0) return BARRED;
  return hasExpired(call, journal.now()) ? EXPIRED : undefined;
}

function hasExpired(call: CallState, now: number): boolean {
  const approval = call.approvals.at(-1);
  if (!approval) return false;
  return (
    now >= (approval.closedAt === undefined ? approval.expiresAt : approval.closedAt + approval.validForMs)
  );
}

/** A write that an earlier owner started. Services forget idempotency keys after about a day, so an older one is not repeated. */
async function recoverWrite(shift: Shift, call: CallState): Promise<boolean> {
  const repeatable =
    call.start?.idempotent &&
    call.start.attempts < MAX_STARTS &&
    shift.journal.now() - call.start.at < DEFAULT_EXPIRY_MS &&
    shift.gate.catalog.tools.get(call.tool)?.write?.idempotent;
  const judgement = repeatable ? await judgeWrite(shift, call) : undefined;
  if (shift.signal?.aborted) return true;
  if (judgement?.kind === 'cleared') {
    await runWrite(shift, judgement);
  } else {
    shift.journal.stage(settled(call.id, INTERRUPTED));
    await shift.journal.flush();
  }
  emitResult(shift, call.id);
  return false;
}

function openApproval({ journal, gate }: Shift, callId: string, { asking, votes }: Need): true {
  journal.stage({
    type: 'approval_opened',
    approvalId: `${journal.state.id}.${randomUUID().slice(-12)}`,
    callId,
    requires: { ...asking.requires },
    expiresAt: asking.prompt ? END_OF_TIME : Math.min(journal.now() + asking.expiresInMs, END_OF_TIME),
    validForMs: asking.expiresInMs,
    ...(votes.length > 0 && { votes }),
    ...(gate.announces && { announce: true }),
    ...(asking.prompt && { prompt: true }),
  });
  return true;
}

function settle(shift: Shift, callId: string, settlement: Settlement): false {
  shift.journal.stage(settled(callId, settlement));
  emitResult(shift, callId);
  return false;
}

export function emitResult({ emit, journal }: Shift, callId: string): void {
  const call = emit && journal.state.calls.get(callId);
  if (call) emit({ type: 'result', runId: journal.state.id, call: callView(call) });
}
