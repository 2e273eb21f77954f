import type { Json } from '../domain/json';
import type { ContentBlock, Message, ToolUse } from '../domain/message';
import type { Setup } from '../domain/setup';
import type { Usage } from '../domain/usage';

/** Hears a reply while it streams. */
export interface ReplyListener {
  /** Absent when nobody wants deltas. */
  readonly delta: ((type: 'text' | 'thinking', text: string) => void) | undefined;
  /** A client tool call has arrived whole. The same object is in the reply's `content`, if that is kept. */
  toolUse(block: ToolUse): void;
  /** All that was heard so far is void, and another attempt may follow. Reports what the void attempt used. */
  discard(usage: Usage): void;
}

export interface Turn {
  readonly setup: Setup;
  /** Grows between turns; a message, once there, never changes. */
  readonly messages: readonly Message[];
  /** No reply has been received in this run yet. */
  readonly first: boolean;
  readonly container: string | undefined;
  /** The last reply that was kept whole, and the length of `messages` with it as the last: where a thread can go on. */
  readonly thread: { readonly replyId: string; readonly length: number } | undefined;
  readonly signal: AbortSignal | undefined;
  readonly listener: ReplyListener;
}

export interface Reply {
  /** Answer its calls; the turn is done; send again as it is; or stop and report. */
  readonly next: 'tools' | 'done' | 'continue' | 'stop';
  readonly stopReason: string;
  readonly stopDetails?: Json;
  /** What goes into the history, which stays valid with it. May be empty. Holds `tool_use` if and only if `next` is `tools`. */
  readonly content: ContentBlock[];
  /** Set only when a server-side thread holds exactly this history. */
  readonly threadId?: string;
  /** Of this attempt alone. */
  readonly usage: Usage;
  readonly container?: string;
}

/** The model behind the user's SDK client. */
export interface Claude {
  /** Retries a broken stream a bounded number of times. Rejects with the API's error, or at once when `signal` fires. */
  ask(turn: Turn): Promise<Reply>;
}
