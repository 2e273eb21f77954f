const { execFileSync } = require('node:child_process');
const { mkdirSync, mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { dirname, join } = require('node:path');
const { name: packageName, version } = require('../../package.json');

const checkout = join(__dirname, '..', '..');
const workspace = mkdtempSync(join(tmpdir(), 'toolgate-packed-'));
process.on('exit', () => rmSync(workspace, { recursive: true, force: true }));

const run = (cwd, command, args) =>
  execFileSync(command, args, { cwd, stdio: ['ignore', 'inherit', 'inherit'] });

let tarball;

/** Packs the checkout as it was last built, once for the process, and gives the tarball's path. */
function pack() {
  if (!tarball) {
    const args = ['pack', '--ignore-scripts', '--loglevel=error', '--pack-destination', workspace];
    execFileSync('npm', args, { cwd: checkout });
    tarball = join(workspace, `${packageName}-${version}.tgz`);
  }
  return tarball;
}

/**
 * An empty project outside the checkout, with the library and `packages` installed. It goes when the process ends.
 * The library comes `from` the tarball, or from `git`: the checkout's last commit, which npm then builds.
 */
function packedProject(name, { type = 'commonjs', packages = [], from = 'tarball' } = {}) {
  const directory = join(workspace, name);
  const write = (file, text) => {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), text);
  };
  write('package.json', JSON.stringify({ name, private: true, type }));
  const library = from === 'git' ? [`git+file://${checkout}`] : [pack(), '--ignore-scripts'];
  const flags = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];
  run(directory, 'npm', ['install', ...flags, ...library, ...packages]);
  return { directory, write, run: (command, ...args) => run(directory, command, args) };
}

module.exports = { checkout, pack, packedProject };
