const assert = require('node:assert/strict');
const { existsSync, readdirSync } = require('node:fs');
const { join, relative } = require('node:path');
const { checkout } = require('./packed-project');

const AS_WRITTEN =
  /^(package\.json|LICENSE|README\.md|CHANGELOG\.md|src\/inbox\/page\/[\w-]+\.(js|css|html|svg))$/;
const COMPILED = /^dist\/((?:src|decorators)\/.+?)\.(?:d\.(m?)ts|(m?)js)$/;
const CHUNK = /^dist\/src\/chunks\/[\w-]+\.js$/;

function hasSource(file) {
  const [, stem, ...isEsm] = COMPILED.exec(file) ?? [];
  return stem !== undefined && existsSync(join(checkout, `${stem}.${isEsm.join('')}ts`));
}

/** Throws if the installed package holds anything but its papers, the inbox's page and what today's source compiles to. */
function checkContents({ directory }) {
  const installed = join(directory, 'node_modules/toolgate');
  const strays = readdirSync(installed, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(installed, join(entry.parentPath, entry.name)))
    .filter((file) => !AS_WRITTEN.test(file) && !CHUNK.test(file) && !hasSource(file));
  assert.deepEqual(strays, [], 'The package holds files that users do not need.');
}

module.exports = { checkContents };
