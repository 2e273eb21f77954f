const OUTCOMES = { pending: 'waiting', succeeded: 'done', unknown: 'outcome unknown' };

/** Text only: nothing that the model or a customer wrote is parsed as markup. */
export function el(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function lineOf({ kind, text, tool, outcome, approval }, decide) {
  if (approval) return approvalOf(approval, decide);
  return el('p', kind, kind === 'call' ? `${tool}: ${OUTCOMES[outcome] ?? outcome}` : text);
}

function approvalOf({ id, summary, values, requires, untrustedSources }, decide) {
  const panel = el('section', 'panel', el('h2', '', summary));
  panel.append(el('div', 'muted', ...values.map((value) => el('p', '', value))));
  if (untrustedSources.length > 0) {
    panel.append(el('p', 'warning', 'The assistant read a customer’s mail before proposing this.'));
  }
  if (requires.kind === 'escalate') {
    const form = Object.assign(el('form', '', el('button', '', 'Open the inbox as Maria')), {
      method: 'post',
      action: '/sign-in/maria/inbox',
      target: '_blank',
    });
    panel.append(el('p', '', 'Waiting for a manager. A new message here withdraws the request.'), form);
  } else {
    const confirm = Object.assign(el('button', 'primary', 'Confirm'), {
      onclick: () => decide(id, 'confirm'),
    });
    const cancel = Object.assign(el('button', '', 'Cancel'), { onclick: () => decide(id, 'cancel') });
    panel.append(el('div', 'row', confirm, cancel));
  }
  return panel;
}
