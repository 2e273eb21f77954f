#!/usr/bin/env node
import { Console } from 'node:console';
import { runCommand } from './run-command';

// What the checked module logs as it loads must not mix with the JSON.
globalThis.console = new Console(process.stderr);

void runCommand(process.argv.slice(2)).then(({ stdout, stderr, exitCode }) => {
  // The module may have opened a pool or a server, which would keep the process alive.
  const exit = () => process.exit(exitCode);
  // A reader that has seen enough, such as `head`, closes the pipe.
  process.stdout.on('error', () => {});
  process.stdout.write(stdout, () => process.stderr.write(stderr, exit));
});
