export { createInbox, type InboxHandler } from './create-inbox';
export type { InboxOptions } from './inbox-options';
