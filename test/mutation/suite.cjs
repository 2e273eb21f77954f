// The gate's tests as one file, with the large libraries loaded once a process: loading costs more than the tests do.
const { readdirSync } = require('node:fs');
const { join } = require('node:path');

for (const name of ['@anthropic-ai/sdk', 'ajv/dist/2020', 'class-validator', 'rxjs']) {
  jest.doMock(name, () => globalThis.requireOutsideSandbox(name));
}
require('../support/shop');

for (const folder of ['../gate', '../runner']) {
  for (const file of readdirSync(join(__dirname, folder))) {
    if (!/property|spans/.test(file)) describe(file, () => void require(`${folder}/${file}`));
  }
}
