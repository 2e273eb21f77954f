/** No request leaves the process: each goes to the fetch that its client is given. */
export const ENDPOINT = { apiKey: 'benchmark', baseURL: 'http://claude.invalid' };
export const MAX_TOKENS = 16_000;

/** Vercel's provider takes the API's version as part of the URL. */
export const VERSIONED_ENDPOINT = { ...ENDPOINT, baseURL: `${ENDPOINT.baseURL}/v1` };
