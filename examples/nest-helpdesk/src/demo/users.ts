import type { IncomingMessage } from 'node:http';
import type { Actor } from 'toolgate';

export interface User extends Actor {
  readonly name: string;
}

const USERS: readonly User[] = [
  { id: 'sam', name: 'Sam Okafor', roles: ['agent'] },
  { id: 'maria', name: 'Maria Lindqvist', roles: ['manager'] },
];

export function userById(id: string | undefined): User | undefined {
  return USERS.find((user) => user.id === id);
}

/** Believes a plain cookie. This is where a real app checks its session. */
export function userOf(request: IncomingMessage): User | undefined {
  return userById(/(?:^|; )helpdesk_user=(\w+)/.exec(request.headers.cookie ?? '')?.[1]);
}
