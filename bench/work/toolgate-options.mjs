import { Tool, Write } from 'toolgate';
import { addMethod } from './decorate.mjs';
import { DTOS } from './dtos.mjs';
import { sdkClient } from './sdk-client.mjs';
import { MODEL } from './tools.mjs';

export const ACTOR = { id: 'buyer' };
export const MANAGER = { id: 'manager', roles: ['manager'] };

/** A wide catalog can't all be strict, and toolgate says so at start-up. */
export const LOGGER = { warn() {}, error: console.error };

/** A service class with a `@Tool` method for each tool. */
export function serviceOf(tools) {
  class Purchasing {}
  for (const { name, description, input, write, run } of tools) {
    const decorators = [Tool({ name, description }), ...(write ? [Write()] : [])];
    addMethod(Purchasing, name, (value) => run(value), [DTOS[input]()], decorators);
  }
  return Purchasing;
}

export function baseOptions({ fetch, system, middleware, subclassed }) {
  return {
    client: sdkClient(fetch, middleware && { middleware: [(request, next) => next(request)] }, subclassed),
    model: MODEL,
    system,
    limits: { maxTurns: 1000 },
    logger: LOGGER,
  };
}
