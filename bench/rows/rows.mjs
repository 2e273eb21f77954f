import { COST_ROWS } from './cost-rows.mjs';
import { RUN_ROWS } from './run-rows.mjs';
import { STREAM_ROWS } from './stream-rows.mjs';
import { WAY_ROWS } from './way-rows.mjs';

/**
 * A row names a module in trials/, the `params` and `entrants` to prepare it with, changes to the usual `plan` of
 * rounds, the servers that it `needs`, the `columns` that it adds to the report's tables, and its `goals`.
 */
export const PEER_ROWS = [...RUN_ROWS, ...STREAM_ROWS, ...COST_ROWS];
export const ROWS = [...PEER_ROWS, ...WAY_ROWS];
export { WAY_ROWS };
