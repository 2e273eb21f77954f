import type { JournalEvent } from '../../journal/journal-event';
import { keyOf, keySet } from '../key-of';
import { listingChangeOf } from '../listings';
import type { Projection } from '../store';
import type { Dialect } from './dialect';
import type { Follower, Statement, Value } from './driver';
import type { Tables } from './tables';

export interface Append {
  readonly runId: string;
  readonly expectedVersion: number;
  readonly events: readonly JournalEvent[];
  readonly projection: Projection;
}

/** Changes the run's row, and so decides the winner: no row changes unless the run is at the expected version. */
export function appendGuard({ now }: Dialect, { runs }: Tables, append: Append): Statement {
  const { runId, expectedVersion, events, projection } = append;
  const { runner, due, finished } = projection;
  const version = expectedVersion + events.length;
  const finishedAt = finished ? now : 'null';
  const [dueAt, time, owner]: [string, Value, Value] =
    typeof due === 'string'
      ? ['?', null, null]
      : 'at' in due
        ? ['?', due.at, null]
        : [`${now} + ?`, due.leaseMs, keyOf(due.owner)];

  if (expectedVersion === 0) {
    return {
      text: `insert into ${runs} (id, id_json, runner, version, owner, due_at, finished_at) values (?, ?, ?, ?, ?, ${dueAt}, ${finishedAt}) on conflict do nothing`,
      values: [keyOf(runId), JSON.stringify(runId), keyOf(runner), version, owner, time],
    };
  }
  const schedule = due === 'keep' ? '' : `, owner = ?, due_at = ${dueAt}`;
  return {
    text: `update ${runs} set version = ?, finished_at = ${finishedAt}${schedule} where id = ? and version = ?`,
    values: [version, ...(schedule ? [owner, time] : []), keyOf(runId), expectedVersion],
  };
}

export function appendFollowers(dialect: Dialect, tables: Tables, append: Append): Follower[] {
  const { expectedVersion, events, projection } = append;
  const run = keyOf(append.runId);
  const { subjects, listings } = listingChangeOf(projection, expectedVersion);
  const followers: Follower[] = [
    {
      into: `${tables.events} (run, version, body)`,
      types: ['text', 'integer', 'text'],
      rows: events.map((event, index) => [run, expectedVersion + index + 1, JSON.stringify(event)]),
    },
  ];
  if (subjects.length > 0 && expectedVersion > 0) {
    const given = dialect.strings('?');
    followers.push({
      text: `delete from ${tables.listings} where run = ? and subject in ${given} and id not in ${given}`,
      values: [run, JSON.stringify(subjects), JSON.stringify(listings.map(({ key }) => key))],
    });
  }
  if (listings.length > 0) {
    followers.push({
      into: `${tables.listings} (run, id, subject, list, hidden_from, expires_at, body)`,
      types: ['text', 'text', 'text', 'text', 'text', 'double precision', 'text'],
      rows: listings.map(({ key, subject, list, hiddenFrom, expiresAt, json }) => {
        return [run, key, subject, list, keySet(hiddenFrom), expiresAt, json];
      }),
      onConflict:
        'on conflict (run, id) do update set list = excluded.list, hidden_from = excluded.hidden_from, expires_at = excluded.expires_at, body = excluded.body',
    });
  }
  return followers;
}
