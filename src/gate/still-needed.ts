import type { Vote } from '../domain/approval';
import { CONFIRM, type Asking, type Ruling } from '../domain/verdict';
import type { CallState } from '../journal/run-state';

export interface Need {
  readonly asking: Asking;
  /** Votes already given for this call that count towards it. */
  readonly votes: Vote[];
}

/** What a ruling asks for beyond what people have already granted this call. Undefined when the write may run. */
export function stillNeeded(
  ruling: Exclude<Ruling, { kind: 'deny' }>,
  call: CallState,
  untrusted: boolean,
): Need | undefined {
  const granted = call.approvals.filter((approval) => approval.status === 'approved');
  if (ruling.kind === 'allow') {
    return untrusted && !ruling.evenIfUntrusted && granted.length === 0
      ? { asking: CONFIRM, votes: [] }
      : undefined;
  }
  const { requires } = ruling;
  if (requires.kind === 'confirm') {
    return granted.some((approval) => approval.requires.kind === 'confirm')
      ? undefined
      : { asking: ruling, votes: [] };
  }
  const qualified = granted
    .flatMap((approval) => (approval.requires.kind === 'escalate' ? approval.votes : []))
    .filter((vote) => vote.by.roles?.includes(requires.role));
  const votes = [...new Map(qualified.map((vote) => [vote.by.id, vote])).values()];
  return votes.length >= requires.quorum ? undefined : { asking: ruling, votes };
}
