const { execFileSync } = require('node:child_process');
const { mkdirSync, mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const checkout = join(__dirname, '..', '..');
const workspace = mkdtempSync(join(tmpdir(), 'toolgate-packed-'));
process.on('exit', () => rmSync(workspace, { recursive: true, force: true }));

const run = (cwd, command, args) =>
  execFileSync(command, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });

let tarball;

/** Packs the checkout as it was last built, once for the process, and gives the tarball's path. */
function pack() {
  if (!tarball) {
    const args = ['pack', '--ignore-scripts', '--json', '--pack-destination', workspace];
    const [{ filename }] = JSON.parse(execFileSync('npm', args, { cwd: checkout, encoding: 'utf8' }));
    tarball = join(workspace, filename);
  }
  return tarball;
}

/** An empty project outside the checkout, with the packed library and `packages` installed. It goes when the process ends. */
function packedProject(name, { type = 'commonjs', packages = [] } = {}) {
  const directory = join(workspace, name);
  mkdirSync(directory);
  const write = (file, text) => writeFileSync(join(directory, file), text);
  write('package.json', JSON.stringify({ name, private: true, type }));
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];
  run(directory, 'npm', ['install', ...flags, pack(), ...packages]);
  return { directory, write, run: (command, ...args) => run(directory, command, args) };
}

module.exports = { pack, packedProject };
