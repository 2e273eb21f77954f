import type { Request } from './build-request';

/** The SDK sends these parameters as headers. */
const HEADERS = new Set(['betas', 'user_profile_id', 'workspace_id']);

const serialized = new WeakMap<object, string>();

/** The request's body as JSON. Tools, system and messages never change, so each is serialized once. */
export function serializeRequest(request: Request): string {
  let json = '{';
  for (const key in request) {
    const value = request[key];
    if (value === undefined || key === 'messages' || HEADERS.has(key)) continue;
    const lasting = (key === 'tools' || key === 'system') && typeof value === 'object' && value !== null;
    json += `${JSON.stringify(key)}:${lasting ? once(value) : JSON.stringify(value)},`;
  }
  json += '"messages":[';
  let comma = '';
  for (const message of request.messages) {
    // A thread's messages are sent once, so keeping their JSON would only take memory.
    json += comma + (request.thread ? JSON.stringify(message) : once(message));
    comma = ',';
  }
  return `${json}]}`;
}

function once(value: object): string {
  let json = serialized.get(value);
  if (json === undefined) serialized.set(value, (json = JSON.stringify(value)));
  return json;
}
