// Compiles and runs nest-app.ts against the packed library. Build first.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { devDependencies } = require('../../package.json');
const { packedProject } = require('./packed-project');

const PROJECTS = [
  { nest: '11.0', type: 'commonjs' },
  { nest: '11', type: 'commonjs' },
  { nest: '12', type: 'module' },
];

const tsconfig = {
  compilerOptions: {
    target: 'ES2022',
    module: 'nodenext',
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
  },
};

for (const { nest, type } of PROJECTS) {
  console.log(`Nest ${nest}, ${type}`);
  const project = packedProject(`nest-${nest}`, {
    type,
    packages: [
      ...['common', 'core', 'platform-express', 'platform-fastify'].map((name) => `@nestjs/${name}@${nest}`),
      ...['typescript', '@types/node', 'rxjs'].map((name) => `${name}@${devDependencies[name]}`),
    ],
  });
  project.write('tsconfig.json', JSON.stringify(tsconfig));
  const app = readFileSync(join(__dirname, 'nest-app.ts'));
  project.write('main.ts', app);
  project.run('npx', 'tsc');
  project.run(process.execPath, 'main.js');
  if (type === 'module' && process.features.require_module) {
    // Jest and older versions of Node can't require an ES module, so the ESM entry must not require Nest.
    const load = ['--input-type=module', '--eval', "import 'toolgate/nest'"];
    project.run(process.execPath, '--no-experimental-require-module', ...load);

    console.log(`Nest ${nest}, commonjs`);
    project.write('main.cts', app);
    project.run('npx', 'tsc');
    project.run(process.execPath, 'main.cjs');
  }
}
