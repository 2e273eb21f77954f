const TIMEOUT_MS = 20_000;

/** The server said no, or (status 0) said nothing that could be read. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{ error: string, signInUrl?: string, approval?: import('../views').ApprovalView }} body
   */
  constructor(status, body) {
    super(body.error);
    this.status = status;
    this.body = body;
  }

  /** Whether a post that failed like this may have been recorded all the same. */
  get inDoubt() {
    return this.status === 0 || this.status >= 500;
  }
}

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @returns {Promise<T>}
 */
export function get(path, query) {
  return call(`${path}?${new URLSearchParams(query).toString()}`, {});
}

/**
 * @template T
 * @param {string} path
 * @param {object} body
 * @returns {Promise<T>}
 */
export function post(path, body) {
  const headers = { 'content-type': 'application/json' };
  return call(path, { method: 'POST', headers, body: JSON.stringify(body) });
}

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} init
 * @returns {Promise<T>}
 */
async function call(path, init) {
  const url = new URL(`../api/${path}`, import.meta.url);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { ...init, redirect: 'manual', signal }).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body) return body;
  // Middleware in front of the inbox has its own ways to ask for a sign-in.
  if (response?.status === 401 || response?.type === 'opaqueredirect') {
    throw new ApiError(401, { signInUrl: body?.signInUrl, error: 'You are not signed in.' });
  }
  if (response && typeof body?.error === 'string') throw new ApiError(response.status, body);
  throw new ApiError(0, { error: 'The server can’t be reached.' });
}
