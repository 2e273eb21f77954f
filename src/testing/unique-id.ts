import { randomUUID } from 'node:crypto';

/** Random rather than counted, so that processes which share a conversation never repeat one another. */
export function uniqueId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;
}
