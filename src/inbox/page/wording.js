/** @import { ApprovalView, PersonView } from '../views' */

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const AFTER_APPROVAL = {
  pending: 'Not carried out yet.',
  succeeded: 'Carried out.',
  failed: 'It was tried and failed. Nothing changed.',
  invalid: 'Not carried out: it was no longer valid.',
  denied: 'Not carried out: a last check stopped it.',
  withdrawn: 'Not carried out: it was withdrawn first.',
  expired: 'Not carried out: it did not start in time.',
  unknown: 'It started, but whether it went through is not known. An operator has to check.',
};

/** @param {string} iso */
export function moment(iso) {
  return MOMENT.format(new Date(iso));
}

/** @param {number} ms */
export function timeLeft(ms) {
  const minutes = Math.floor(ms / 60_000);
  const hours = Math.floor(minutes / 60);
  if (ms <= 0) return 'Time is up';
  if (minutes < 1) return 'Under 1 min left';
  if (hours < 1) return `${minutes} min left`;
  return hours < 48 ? `${hours} h ${minutes % 60} min left` : `${Math.floor(hours / 24)} days left`;
}

/** @param {PersonView} person */
function who(person) {
  return person.isYou ? 'you' : person.label;
}

/** @param {ApprovalView} approval */
export function needs({ requires, votes }) {
  if (requires.kind === 'confirm') return 'Your own confirmation';
  const given = votes.filter((vote) => vote.decision === 'approve').length;
  return `${given} of ${requires.quorum} from the ${requires.role} role`;
}

/**
 * Where an approval stands once the viewer has nothing left to do.
 *
 * @param {ApprovalView} approval
 * @returns {import('./card.js').Ending}
 */
export function standing({ status, outcome, votes }) {
  /** @param {string} decision */
  const by = (decision) =>
    votes
      .filter((vote) => vote.decision === decision)
      .map((vote) => who(vote.by))
      .join(' and ');
  switch (status) {
    case 'pending':
      return { tone: 'plain', headline: 'You approved.', detail: 'It still needs someone else’s approval.' };
    case 'approved':
      return {
        tone: outcome === 'pending' || outcome === 'succeeded' ? 'good' : 'warn',
        headline: `Approved by ${by('approve')}.`,
        detail: AFTER_APPROVAL[outcome],
      };
    case 'rejected':
      return { tone: 'bad', headline: `Rejected by ${by('reject')}.`, detail: 'Not carried out.' };
    case 'expired':
      return { tone: 'plain', headline: 'Expired.', detail: 'Not carried out.' };
    case 'withdrawn':
      return { tone: 'plain', headline: 'Withdrawn.', detail: 'Not carried out.' };
  }
}
