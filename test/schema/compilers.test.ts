import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from '@swc/core';
import ts from 'typescript';

const sources = join(__dirname, 'compilers');
// Inside the package, where 'toolgate' resolves to its own build.
const scratch = join(__dirname, '../../.scratch');
mkdirSync(scratch, { recursive: true });
const out = mkdtempSync(join(scratch, 'compilers-'));
afterAll(() => rmSync(out, { recursive: true }));

function run(name: string, extension: string, compile: (source: string) => string, ...flags: string[]) {
  const cwd = join(out, name);
  mkdirSync(cwd);
  writeFileSync(
    join(cwd, 'tsconfig.json'),
    JSON.stringify({ compilerOptions: { experimentalDecorators: true, target: 'ES2022' } }),
  );
  for (const file of ['parts', 'program'])
    writeFileSync(join(cwd, file + extension), compile(readFileSync(join(sources, `${file}.ts`), 'utf8')));
  return JSON.parse(
    execFileSync(process.execPath, [...flags, `program${extension}`], { cwd, encoding: 'utf8' }),
  );
}

const tsc = (target: ts.ScriptTarget) => (source: string) =>
  ts.transpileModule(source, {
    compilerOptions: {
      target,
      module: ts.ModuleKind.CommonJS,
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
    },
  }).outputText;
const swc = (source: string) =>
  transformSync(source, {
    swcrc: false,
    module: { type: 'commonjs' },
    jsc: {
      target: 'es2022',
      parser: { syntax: 'typescript', decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true },
    },
  }).code;

describe('one program under each compiler', () => {
  const results: Record<string, any> = {};
  beforeAll(() => {
    results.tsc = run('tsc', '.js', tsc(ts.ScriptTarget.ES2022));
    results.es2021 = run('es2021', '.js', tsc(ts.ScriptTarget.ES2021));
    results.swc = run('swc', '.js', swc);
    results.tsx = run('tsx', '.ts', (source) => source, '--import', 'tsx');
  });

  it.each(['tsc', 'es2021', 'swc', 'tsx'])(
    '%s: has the same schemas, and the handler gets what was approved',
    (compiler) => {
      expect(results[compiler].handled).toEqual({ instances: true, sameId: true, size: 'large' });
      expect(results[compiler].shop).toEqual(results.tsc.shop);
      expect(results[compiler].shop).toContainEqual(
        expect.objectContaining({ required: ['size', 'due', 'lines'] }),
      );
    },
  );

  it.each(['tsc', 'swc'])('%s: names the fix for a class brought in with `import type`', (compiler) => {
    expect(results[compiler].broken).toEqual([
      expect.stringMatching(/ImportedAsType.checked .*@Type\(\(\) => TheClass\).*"import type"/),
      expect.stringMatching(/ImportedAsType.unchecked .*"import type".*@Type\(\(\) => TheClass\)/),
    ]);
  });

  it('swc: takes types from metadata, an imported enum too', () => {
    expect(results.swc.hinted[0].properties).toEqual({
      reason: { type: 'string', description: 'Why' },
      size: { type: 'string', enum: ['small', 'large'] },
    });
  });

  it('tsx: says that there is no metadata, and what to add', () => {
    expect(results.tsx.hinted[0]).toMatch(/ByMetadata.reason .*no type metadata \(tsx.*@IsString\(\)/);
  });
});
