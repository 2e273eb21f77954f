import { execSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';

const BENCH = new URL('..', import.meta.url);
const inBench = (path) => new URL(path, BENCH);
const npm = (command) =>
  execSync(`npm ${command} --loglevel=error`, {
    cwd: BENCH,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });

/** Installs the peers at their locked versions, and beside them toolgate as a user would get it. */
export function install() {
  const tarball = npm('pack ..').trim().split('\n').at(-1);
  rmSync(inBench('node_modules/toolgate'), { recursive: true, force: true });
  npm(`install --no-save --ignore-scripts --no-audit --no-fund ./${tarball}`);
  rmSync(inBench(tarball));
  if (!existsSync(inBench('node_modules/better-sqlite3/build/Release/better_sqlite3.node'))) {
    npm('rebuild better-sqlite3');
  }
}
