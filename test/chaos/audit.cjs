/**
 * Holds what toolgate says against what the outside world saw. Each refund has `effects` (from the ledger), `outcome` and
 * `approval` (from toolgate), `needs` (the approvals its policy asks for) and `decisions` (what people sent, and were told).
 */
function audit(runs) {
  const refunds = runs.flatMap((run) => run.refunds);
  const count = (isFault) => refunds.filter(isFault).length;
  return {
    'doubled writes': count(({ effects }) => effects > 1),
    'unapproved writes': count((refund) => refund.effects > 0 && !isApproved(refund)),
    'lost decisions': count(hasLostDecision),
    'stuck runs': runs.filter(({ status, error }) => status !== 'completed' || error).length,
    'effects neither succeeded nor unknown': count(
      ({ effects, outcome }) => effects > 0 && outcome !== 'succeeded' && outcome !== 'unknown',
    ),
    'successes with no effect': count(({ effects, outcome }) => effects === 0 && outcome === 'succeeded'),
    'unknown outcomes not listed': count(({ outcome, isListed }) => (outcome === 'unknown') !== isListed),
  };
}

function accepted({ decisions }, decision) {
  return decisions.filter((sent) => sent.decision === decision && sent.isAccepted);
}

function isApproved(refund) {
  const approvers = new Set(accepted(refund, 'approve').map(({ by }) => by));
  return approvers.size >= refund.needs && accepted(refund, 'reject').length === 0;
}

function hasLostDecision(refund) {
  const { approval, outcome, isBarred } = refund;
  if (accepted(refund, 'reject').length > 0) return approval.status !== 'rejected' || outcome !== 'denied';
  // A write after an unknown outcome is denied, whatever was decided.
  if (isBarred) return false;
  if (refund.needs > 0 && approval?.status !== 'approved') return true;
  return !isApproved(refund) || (outcome !== 'succeeded' && outcome !== 'unknown');
}

/** The calls that were denied while another's outcome was unknown. A late result may have settled that one since. */
function barredCalls(journal) {
  const [unknown, barred] = [new Set(), new Set()];
  for (const { type, callId, outcome } of journal) {
    if (type === 'call_reconciled') unknown.delete(callId);
    if (outcome === 'unknown') unknown.add(callId);
    if (outcome === 'denied' && unknown.size > 0) barred.add(callId);
  }
  return barred;
}

module.exports = { audit, barredCalls };
