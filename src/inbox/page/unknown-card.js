/** @import { PersonView, UnknownView } from '../views' */
import { post } from './api.js';
import { Card } from './card.js';
import { moment } from './wording.js';

export class UnknownCard extends Card {
  /**
   * @param {UnknownView} unknown
   * @param {PersonView} viewer
   */
  constructor(unknown, viewer) {
    super(unknown, undefined);
    const { runId, callId, requester } = unknown;
    this.showFacts({
      'Asked by': requester.label,
      ...(requester.tenant !== viewer.tenant && { Tenant: requester.tenant ?? 'None' }),
      Started: moment(unknown.startedAt),
      Action: unknown.tool,
      'Idempotency key': unknown.idempotencyKey,
    });
    for (const happened of [true, false]) {
      const finding = happened ? 'went through' : 'did not go through';
      const words = {
        label: 'What did you find? (optional)',
        hint: 'A reference number, say. The assistant is told. Your answer is final.',
        action: `Record that it ${finding}`,
        style: 'primary',
      };
      this.offer(`It ${finding}…`, '', () =>
        this.ask(words, async (note) => {
          await post('settle', { runId, callId, happened, note, as: viewer.id });
          this.end({ tone: 'good', headline: 'Settled.', detail: `It ${finding}.` });
        }),
      );
    }
  }

  /**
   * It has left the part of the list that is loaded.
   *
   * @param {boolean} wholeList
   */
  async dropped(wholeList) {
    if (!wholeList) return;
    this.end({
      tone: 'plain',
      headline: 'No longer unknown.',
      detail: 'It was settled, or its result came in.',
    });
  }
}
