/** No request leaves the process: each goes to the fetch that its client is given. */
export const ENDPOINT = { apiKey: 'benchmark', baseURL: 'http://claude.invalid' };
export const MAX_TOKENS = 16_000;
