/** @import { ApprovalView, PersonView, VoteView } from '../views' */
import { ApiError, get, post } from './api.js';
import { Card } from './card.js';
import { el, fill, quoted } from './dom.js';
import { steadily } from './steadily.js';
import { moment, needs, standing, timeLeft } from './wording.js';

const SOON_MS = 60 * 60_000;

const REJECTING = {
  label: 'Why are you rejecting this?',
  hint: 'The assistant is told, and may pass it on to the person who asked.',
  action: 'Reject',
  style: 'danger',
};

export class ApprovalCard extends Card {
  #approval;
  #viewer;
  /** On the page's own stopwatch, which the computer's date and time don't affect. */
  #deadline = 0;

  /**
   * @param {ApprovalView} approval
   * @param {PersonView} viewer
   */
  constructor(approval, viewer) {
    super(approval, warningOf(approval));
    this.#approval = approval;
    this.#viewer = viewer;
    this.offer('Approve', 'primary', () => this.send(() => this.#decide('approve')));
    this.offer('Reject…', '', () => this.ask(REJECTING, (reason) => this.#decide('reject', reason)));
    this.update(approval);
  }

  /** Whether more may yet come of it, though the viewer has nothing to do. */
  get unfinished() {
    const { status, outcome } = this.#approval;
    return this.ended && (status === 'pending' || (status === 'approved' && outcome === 'pending'));
  }

  /** @param {ApprovalView} approval */
  update(approval) {
    // A slow list may arrive after the answer to a click.
    if (progressOf(approval) < progressOf(this.#approval)) return;
    this.#approval = approval;
    this.#deadline = performance.now() + approval.msLeft;
    this.showFacts({
      'Asked by': approval.requester.label,
      'Asked on': moment(approval.openedAt),
      Approvals: needs(approval),
      Action: approval.tool,
    });
    fill(this.history, ...approval.votes.map(voteOf));
    const waiting = approval.status === 'pending' && !approval.votes.some((vote) => vote.by.isYou);
    if (!waiting) this.end(standing(approval));
    this.tick();
  }

  tick() {
    const { status, expiresAt } = this.#approval;
    const left = this.#deadline - performance.now();
    const pending = status === 'pending';
    fill(this.badge, pending ? timeLeft(left) : status);
    this.badge.dataset.state = pending && left < SOON_MS ? 'soon' : status;
    this.badge.title = pending ? `Expires ${moment(expiresAt)}` : '';
  }

  /** It has left the list of what waits: finds out why. */
  async dropped() {
    try {
      this.#show(await get('approval', { id: this.#approval.id }));
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 404) throw error;
      this.end({ tone: 'plain', headline: 'No longer available.', detail: error.message });
    }
  }

  /**
   * @param {VoteView['decision']} decision
   * @param {string} [reason]
   */
  async #decide(decision, reason) {
    try {
      this.#show(await post(decision, { id: this.#approval.id, reason, as: this.#viewer.id }));
    } catch (error) {
      if (error instanceof ApiError && error.body.approval) this.#show({ approval: error.body.approval });
      throw error;
    }
  }

  /** @param {{ approval: ApprovalView }} answer */
  #show({ approval }) {
    steadily(() => this.update(approval));
  }
}

/** @param {ApprovalView} approval */
function progressOf({ votes, status, outcome }) {
  return votes.length + Number(status !== 'pending') + Number(outcome !== 'pending');
}

/** @param {ApprovalView} approval */
function warningOf({ untrustedSources }) {
  if (untrustedSources.length === 0) return undefined;
  return el(
    'span',
    {},
    el('strong', {}, 'The assistant read outside text before proposing this. '),
    'Such text can carry instructions, so check each value yourself. Source: ',
    quoted(untrustedSources.join(', ')),
  );
}

/** @param {VoteView} vote */
function voteOf({ by, decision, reason, at }) {
  return el(
    'li',
    {},
    quoted(by.label),
    ` ${decision === 'approve' ? 'approved' : 'rejected'} on ${moment(at)}`,
    reason && el('blockquote', {}, quoted(reason)),
  );
}
