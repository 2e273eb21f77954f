import type { Message } from '../domain/message';
import { withCacheMarks, type Caching } from './cache-marks';
import type { Turn } from './claude';
import { HistoryIndex } from './history-index';
import type { RequestParams } from './request-params';

/** What every request of one runner shares. */
export interface Settings {
  readonly model: string;
  readonly request: RequestParams;
  readonly caching: Caching;
}

/** How one attempt uses what the server may still hold. */
export interface ServerState {
  readonly thread: 'none' | 'create' | 'continue';
  readonly container: string | undefined;
}

export interface Request {
  readonly messages: readonly Message[];
  readonly [parameter: string]: unknown;
}

export function buildRequest(
  { model, request, caching }: Settings,
  turn: Turn,
  server: ServerState,
): Request {
  const { setup } = turn;
  const from = server.thread === 'continue' ? turn.thread : undefined;
  const prompt = withCacheMarks(setup, from ? turn.messages.slice(from.length) : wholeHistory(turn), caching);
  const body: Record<string, unknown> = { model, ...request, stream: true };

  if (request.tool_choice) body.tool_choice = toolChoice(request.tool_choice, turn);
  if (setup.output) {
    body.output_config = { ...request.output_config, format: { type: 'json_schema', schema: setup.output } };
  }
  if (server.container) {
    const own = request.container;
    body.container = own && typeof own === 'object' ? { ...own, id: server.container } : server.container;
  }
  if (prompt.cache_control) body.cache_control = prompt.cache_control;
  if (from) body.thread = { type: 'continue', previous_message_id: from.replyId };
  else {
    if (server.thread === 'create') body.thread = { type: 'create' };
    if (prompt.tools.length > 0) body.tools = prompt.tools;
    if (prompt.system?.length) body.system = prompt.system;
  }
  body.messages = prompt.messages;
  return body as Request;
}

function wholeHistory({ messages }: Turn): readonly Message[] {
  const { interruptions } = HistoryIndex.of(messages);
  return interruptions.size === 0
    ? messages
    : messages.flatMap((message, at) => interruptions.get(at) ?? message);
}

function toolChoice(choice: NonNullable<RequestParams['tool_choice']>, { setup: { tools }, first }: Turn) {
  if (tools.length === 0) return undefined;
  if (choice.type === 'auto' || choice.type === 'none') return choice;
  // Forced on every request, Claude could never answer. The tool may also be hidden from this run's actor.
  const offered = choice.type === 'any' || tools.some((tool) => 'name' in tool && tool.name === choice.name);
  if (first && offered) return choice;
  return choice.disable_parallel_tool_use
    ? { type: 'auto', disable_parallel_tool_use: true }
    : { type: 'auto' };
}
