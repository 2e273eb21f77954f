import type { NextFunction, Request, Response } from 'express';

/** Sign-in takes no password, so no other site may reach the demo, not even by pointing its name at loopback. */
export function localOnly(request: Request, response: Response, next: NextFunction): void {
  const { origin, host } = request.headers;
  const isLocal = ['127.0.0.1', 'localhost'].includes(request.hostname);
  if (isLocal && (origin === undefined || origin === `http://${host}`)) next();
  else response.status(403).send('The demo answers only its own pages, at 127.0.0.1 or localhost.');
}
