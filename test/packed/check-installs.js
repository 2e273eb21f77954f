// Installs the library into empty projects, and runs shop-app.ts in each. `--sample` leaves out some. Build first.
const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { parseArgs } = require('node:util');
const { devDependencies, peerDependencies } = require('../../package.json');
const { checkContents } = require('./check-contents');
const { checkout, pack, packedProject } = require('./packed-project');

const { sample } = parseArgs({ options: { sample: { type: 'boolean' } } }).values;

const OLDEST_PEERS = [
  '@anthropic-ai/sdk',
  'class-transformer',
  'class-validator',
  'reflect-metadata',
  'typedi',
].map((name) => `${name}@${/[\d.]+/.exec(peerDependencies[name])[0]}`);

const SETUPS = {
  commonjs: { type: 'commonjs', module: 'nodenext' },
  esm: { type: 'module', module: 'nodenext' },
  bundler: { type: 'module', module: 'esnext', moduleResolution: 'bundler' },
  node10: { type: 'commonjs', module: 'commonjs', moduleResolution: 'node10', esModuleInterop: true },
};

const PROJECTS = [
  { from: 'tarball', typescript: '5.0', peers: OLDEST_PEERS, setups: ['node10'], inSample: true },
  { from: 'tarball', typescript: '5', setups: ['commonjs', 'esm', 'bundler', 'node10'], jest: true },
  { from: 'tarball', typescript: '6', setups: ['commonjs', 'esm', 'bundler'], jest: true },
  { from: 'tarball', typescript: '7', setups: ['commonjs', 'esm', 'bundler'], inSample: true },
  { from: 'git', typescript: '6', setups: ['commonjs', 'esm'], jest: true, inSample: true },
];

const NODES = (sample ? ['20', '24'] : ['20', '22', '24']).map((major) => ({
  major,
  node: execFileSync(join(checkout, '.ci/node'), [major], { encoding: 'utf8' }).trim(),
}));

const app = readFileSync(join(__dirname, 'shop-app.ts'));
const MAIN = `
  import { refundAnOrder } from './shop-app.js';
  process.exitCode = 1;
  refundAnOrder().then((text) => (process.exitCode = text === 'Refunded as R-1.' ? 0 : 1));`;
const JEST_TEST = `
  import { refundAnOrder } from './shop-app';
  test('refunds', () => expect(refundAnOrder()).resolves.toBe('Refunded as R-1.'), 60_000);`;

function tsconfig(options) {
  const decorators = { experimentalDecorators: true, emitDecoratorMetadata: true };
  return JSON.stringify({
    compilerOptions: { target: 'ES2022', strict: true, types: ['node'], ...decorators, ...options },
  });
}

function onEachNode(project, title, ...args) {
  for (const { major, node } of NODES) {
    project.run(node, ...args);
    console.log(`  ${title}, Node ${major}: ok`);
  }
}

function checkSetup(project, name) {
  const { type, ...options } = SETUPS[name];
  project.write(`${name}/package.json`, JSON.stringify({ type }));
  project.write(`${name}/tsconfig.json`, tsconfig({ ...options, skipLibCheck: false }));
  project.write(`${name}/shop-app.ts`, app);
  project.write(`${name}/main.ts`, MAIN);
  project.run('node_modules/.bin/tsc', '-p', name);
  onEachNode(project, name, `${name}/main.js`);
  project.run('node_modules/.bin/toolgate', 'check', `${name}/shop-app.js`);
}

function checkJest(project) {
  const options = { module: 'commonjs', esModuleInterop: true, skipLibCheck: true, types: ['node', 'jest'] };
  project.write('tsconfig.json', tsconfig(options));
  project.write('jest/shop-app.ts', app);
  project.write('jest/shop.test.ts', JEST_TEST);
  project.run('node_modules/.bin/ts-jest', 'config:init');
  onEachNode(project, 'jest', 'node_modules/jest/bin/jest.js', '--reporters=summary');
}

function lintPackage() {
  const project = packedProject('linters', { packages: ['publint@0.3.25', '@arethetypeswrong/cli@0.18.6'] });
  project.run('node_modules/.bin/publint', 'run', pack(), '--strict', '--level', 'warning');
  project.run('node_modules/.bin/attw', pack(), '--format', 'table-flipped');
}

lintPackage();
for (const { from, typescript, peers = [], setups, jest, inSample } of PROJECTS) {
  if (sample && !inSample) continue;
  console.log([`From ${from}`, `TypeScript ${typescript}`, ...peers].join(', '));
  const tools = ['@types/node', ...(jest ? ['jest', 'ts-jest', '@types/jest'] : [])];
  const project = packedProject(`${from}-${typescript}`, {
    from,
    packages: [
      `typescript@${typescript}`,
      ...peers,
      ...tools.map((name) => `${name}@${devDependencies[name]}`),
    ],
  });
  checkContents(project);
  for (const name of setups) checkSetup(project, name);
  if (jest) checkJest(project);
}
