// Compiles each `ts` sample of the docs against the built package, runs the README's, and follows every relative link.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '../..');
// Inside the package, so that a sample's `toolgate` resolves through the package's own exports.
const scratch = path.join(root, 'coverage/doc-samples');
const pages = execFileSync('git', ['ls-files', '*.md'], { cwd: root, encoding: 'utf8' }).trim().split('\n');
const read = (page) => fs.readFileSync(path.join(root, page), 'utf8');
const FENCE = /^```(\w*)\n([^]*?)^```$/gm;

function blocksOf(page, language) {
  const text = read(page);
  return [...text.matchAll(FENCE)]
    .filter((match) => match[1] === language)
    .map((match) => ({
      code: match[2],
      name: `${page.replaceAll('/', '-')}-${text.slice(0, match.index).split('\n').length}`,
    }));
}

function compileSamples() {
  const samples = pages.flatMap((page) => blocksOf(page, 'ts'));
  fs.rmSync(scratch, { recursive: true, force: true });
  fs.mkdirSync(scratch, { recursive: true });
  for (const { name, code } of samples) fs.writeFileSync(path.join(scratch, `${name}.ts`), code);
  const compilerOptions = {
    strict: true,
    target: 'ES2022',
    module: 'node16',
    moduleDetection: 'force',
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    skipLibCheck: true,
    types: ['node', 'jest'],
    rootDir: '.',
  };
  fs.writeFileSync(path.join(scratch, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const { status } = spawnSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', scratch], {
    stdio: 'inherit',
  });
  assert.equal(status, 0, 'A sample does not compile. Its file is named for the page and line.');
  return samples.length;
}

function runReadme() {
  const [{ name }] = blocksOf('README.md', 'ts');
  const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(scratch, `${name}.js`)], {
    encoding: 'utf8',
  });
  assert.deepEqual(
    { status, stdout, stderr },
    { status: 0, stdout: blocksOf('README.md', 'text')[0].code, stderr: '' },
  );
}

function brokenLinks(page) {
  const prose = (file) => read(file).replace(FENCE, '');
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)]
    .filter(([, file, anchor]) => {
      const target = file === '' ? page : path.join(path.dirname(page), file);
      if (!fs.existsSync(path.join(root, target))) return true;
      return (
        anchor &&
        ![...prose(target).matchAll(/^#+ (.+)$/gm)].some(([, heading]) => anchorOf(heading) === anchor)
      );
    })
    .map(([link]) => `${page}: ${link}`);
}

const compiled = compileSamples();
runReadme();
assert.deepEqual(pages.flatMap(brokenLinks), []);
console.log(
  `${compiled} samples of ${pages.length} pages compile, the README's runs, and no link is broken.`,
);
