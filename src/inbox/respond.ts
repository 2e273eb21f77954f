import type { ServerResponse } from 'node:http';

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

export function respond(response: ServerResponse, status: number, type: string, content: string): void {
  // The app may have answered already: `authenticate` with a redirect, say, or a timeout middleware.
  if (response.headersSent) return;
  response.writeHead(status, {
    ...HEADERS,
    'content-type': `${type}; charset=utf-8`,
    'content-length': Buffer.byteLength(content),
  });
  response.end(content);
}

export function respondJson(response: ServerResponse, status: number, body: object): void {
  respond(response, status, 'application/json', JSON.stringify(body));
}
