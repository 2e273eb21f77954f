import { messageOf } from '../domain/errors';

/** The SDK's `APIError`, by shape: the app's copy of the SDK need not be the one that `require` finds. */
interface ApiError {
  readonly status?: number;
  readonly type?: string | null;
  readonly errorCode?: string | null;
}

const THREAD_LOST = new Set([
  'thread_not_found',
  'thread_already_continued',
  'thread_continue_in_flight',
  'thread_fingerprint_mismatch',
]);

// Bedrock's exceptions are not among them: one of those may be output that missed its schema, in any wording.
const PERMANENT = new Set([
  'invalid_request_error',
  'authentication_error',
  'permission_error',
  'billing_error',
  'not_found_error',
  'request_too_large',
]);

function fieldsOf(error: unknown): ApiError {
  return error ?? {};
}

export function isThreadLost(error: unknown): boolean {
  return THREAD_LOST.has(fieldsOf(error).errorCode ?? '');
}

export function isThreadUnsupported(error: unknown): boolean {
  return fieldsOf(error).errorCode === 'thread_unsupported_request';
}

export function isContainerGone(error: unknown): boolean {
  const { status = 0 } = fieldsOf(error);
  return status >= 400 && status < 500 && /container.{0,80}(expired|not found)/i.test(messageOf(error));
}

/** Bedrock reports as an error what the API reports as a stop reason. */
export function isSchemaFailure(error: unknown): boolean {
  return /schema[_ ]enforcement/i.test(messageOf(error));
}

/** Whether an error in mid-stream would only come again. */
export function isPermanent(error: unknown): boolean {
  return PERMANENT.has(fieldsOf(error).type ?? '');
}
