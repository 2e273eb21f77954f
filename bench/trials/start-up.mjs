import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('start-up-process.mjs', import.meta.url));

/** A new process each round. */
export function prepare(params) {
  return {
    round: () =>
      JSON.parse(execFileSync(process.execPath, [SCRIPT, JSON.stringify(params)], { encoding: 'utf8' })),
  };
}
