/** Stands in for Express's and Fastify's response. It keeps the status and body that a filter sends, and drops headers. */
export class ToolResponse {
  statusCode = 200;
  headersSent = false;
  body: unknown;

  /** Where Fastify keeps Node's own response. */
  get raw(): this {
    return this;
  }

  status(code: number): this {
    this.statusCode = code;
    return this;
  }

  code(code: number): this {
    return this.status(code);
  }

  send(body?: unknown): this {
    this.headersSent = true;
    this.body = body;
    return this;
  }

  json(body: unknown): this {
    return this.send(body);
  }

  end(body?: unknown): this {
    return this.send(body);
  }

  getHeader(): undefined {
    return undefined;
  }

  setHeader(): this {
    return this;
  }

  header(): this {
    return this;
  }

  set(): this {
    return this;
  }

  type(): this {
    return this;
  }
}
