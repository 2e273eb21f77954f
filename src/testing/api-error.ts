import { uniqueId } from './unique-id';

const KINDS: Record<number, [type: string, message: string]> = {
  400: ['invalid_request_error', 'Invalid request'],
  401: ['authentication_error', 'invalid x-api-key'],
  402: ['billing_error', 'Your credit balance is too low'],
  403: ['permission_error', 'Permission denied'],
  404: ['not_found_error', 'Not found'],
  413: ['request_too_large', 'Request exceeds the maximum size'],
  429: ['rate_limit_error', 'Rate limited'],
  500: ['api_error', 'Internal server error'],
  504: ['timeout_error', 'Request timed out'],
  529: ['overloaded_error', 'Overloaded'],
};

/** An error answer in the API's shape. */
export class ApiError extends Error {
  readonly type: string;

  constructor(
    readonly status: number,
    message?: string,
    readonly details?: object,
  ) {
    const [type, usual] = KINDS[status] ?? KINDS[status < 500 ? 400 : 500]!;
    super(message ?? usual);
    this.type = type;
  }

  get body(): { type: 'error'; error: object } {
    return { type: 'error', error: { type: this.type, message: this.message, details: this.details } };
  }

  toResponse(headers?: Record<string, string>): Response {
    const id = uniqueId('req');
    return Response.json(
      { ...this.body, request_id: id },
      { status: this.status, headers: { 'request-id': id, ...headers } },
    );
  }
}

/** The API would not accept the request, so the code under test is at fault. */
export class Refusal extends ApiError {}

export function refuse(message: string): never {
  throw new Refusal(400, message);
}
