import assert from 'node:assert/strict';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { repeat } from '../harness/repeat.mjs';
import { runnerOf } from '../runners/toolgate.mjs';
import { orderOf } from '../work/conversation.mjs';
import { DTOS } from '../work/dtos.mjs';
import { ZOD_SCHEMAS } from '../work/zod-schemas.mjs';

const BATCH = 100;

/** Each gives a function from the model's JSON to the handler's value, or to nothing. */
const CHECKERS = {
  toolgate() {
    const tools = [{ name: 'price_order', description: 'Prices a draft order.', input: 'order' }];
    // The check has no public name, so this row alone reaches inside the runner.
    const { input } = runnerOf({ tools })[Symbol.for('toolgate.catalog')].tools.get('price_order');
    return (raw) => input.check(raw).value;
  },
  stock() {
    const Order = DTOS.order();
    return (raw) => {
      const order = plainToInstance(Order, raw);
      return validateSync(order).length === 0 ? order : undefined;
    };
  },
  zod() {
    const schema = ZOD_SCHEMAS.order();
    return (raw) => schema.safeParse(raw).data;
  },
};

export function prepare({ checker, otherClasses }) {
  for (let count = 0; count < otherClasses; count++) DTOS.query();
  const check = CHECKERS[checker]();
  const order = orderOf(3);
  assert.deepEqual(JSON.parse(JSON.stringify(check(order))), order);
  assert.equal(check({ ...order, lines: [{ ...order.lines[0], quantity: 0 }] }), undefined);

  function batch() {
    for (let count = 0; count < BATCH; count++) assert.ok(check(order));
  }
  return { round: async (ms) => ({ cpuMicros: ((await repeat(batch, ms)).cpuMs * 1000) / BATCH }) };
}
