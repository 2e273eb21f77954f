import type { Request } from './build-request';

/** The SDK sends these parameters as headers. */
const HEADERS = new Set(['betas', 'user_profile_id', 'workspace_id']);

type Serialized = WeakMap<object, string>;

const prefixes: Serialized = new WeakMap();
/** Kept for good, the JSON of their messages would double what waiting runs hold. The collector may take it all back. */
let histories: WeakRef<Serialized> | undefined;

/** The request's body as JSON. Tools, system and messages never change, so each is serialized once. */
export function serializeRequest(request: Request): string {
  let json = '{';
  for (const key in request) {
    const value = request[key];
    if (value === undefined || key === 'messages' || HEADERS.has(key)) continue;
    const lasting = (key === 'tools' || key === 'system') && typeof value === 'object' && value !== null;
    json += `${JSON.stringify(key)}:${lasting ? once(prefixes, value) : JSON.stringify(value)},`;
  }
  json += '"messages":[';
  let messages = histories?.deref();
  if (!messages) histories = new WeakRef((messages = new WeakMap()));
  let comma = '';
  for (const message of request.messages) {
    // A thread's messages are sent once, so keeping their JSON would only take memory.
    json += comma + (request.thread ? JSON.stringify(message) : once(messages, message));
    comma = ',';
  }
  return `${json}]}`;
}

function once(serialized: Serialized, value: object): string {
  let json = serialized.get(value);
  if (json === undefined) serialized.set(value, (json = JSON.stringify(value)));
  return json;
}
