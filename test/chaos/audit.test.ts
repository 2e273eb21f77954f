const { audit, barredCalls } = require('./audit.cjs');

const yes = { by: 'ann', decision: 'approve', isAccepted: true };
const no = { by: 'bob', decision: 'reject', isAccepted: true };
const sound = {
  effects: 1,
  needs: 1,
  outcome: 'succeeded',
  approval: { status: 'approved' },
  decisions: [yes],
  isListed: false,
};

function faultsOf(change, status = 'completed') {
  const counts = audit([{ status, refunds: [{ ...sound, ...change }] }]);
  return Object.keys(counts).filter((name) => counts[name] > 0);
}

test('the chaos audit passes a sound run, and counts one that is stuck', () => {
  expect(faultsOf({})).toEqual([]);
  expect(faultsOf({ decisions: [yes, { ...no, isAccepted: false }] })).toEqual([]);
  expect(faultsOf({}, 'running')).toEqual(['stuck runs']);
  expect(audit([{ status: 'completed', error: 'No answer', refunds: [] }])['stuck runs']).toBe(1);
});

test.each([
  ['doubled writes', { effects: 2 }],
  ['unapproved writes', { decisions: [] }],
  ['unapproved writes', { decisions: [yes, yes], needs: 2 }],
  ['unapproved writes', { decisions: [yes, no] }],
  ['lost decisions', { effects: 0, outcome: 'denied' }],
  ['lost decisions', { decisions: [no] }],
  ['effects neither succeeded nor unknown', { outcome: 'failed' }],
  ['successes with no effect', { effects: 0 }],
  ['unknown outcomes not listed', { outcome: 'unknown' }],
])('the chaos audit counts %s', (fault, change) => {
  expect(faultsOf(change)).toContain(fault);
});

test('the chaos audit excuses a denial only while an outcome is unknown', () => {
  const denial = (callId) => ({ type: 'call_settled', callId, outcome: 'denied' });
  const journal = [
    denial('before'),
    { type: 'call_settled', callId: 'slow', outcome: 'unknown' },
    denial('during'),
    { type: 'call_reconciled', callId: 'slow', outcome: 'succeeded' },
    denial('after'),
  ];
  expect([...barredCalls(journal)]).toEqual(['during']);
});
