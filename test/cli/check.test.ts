import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Tool } from 'toolgate';
import ts from 'typescript';
import { findingsOf } from '../../src/cli/findings';
import { catalogOf } from '../catalog/catalog-of';

const root = join(__dirname, '../..');
const app = mkdtempSync(join(tmpdir(), 'toolgate-check-'));
const description =
  'Returns one order with its lines. Use it when the user names an order. It does not return invoices.';

beforeAll(() => {
  mkdirSync(join(app, 'node_modules'));
  symlinkSync(root, join(app, 'node_modules/toolgate'), 'junction');
  symlinkSync(
    join(root, 'node_modules/class-validator'),
    join(app, 'node_modules/class-validator'),
    'junction',
  );
});
afterAll(() => rmSync(app, { recursive: true }));

function toolgate(...args: string[]) {
  const bin = join(root, require('../../package.json').bin.toolgate);
  return spawnSync(process.execPath, [bin, ...args], {
    cwd: app,
    env: {},
    encoding: 'utf8',
    timeout: 50_000,
  });
}

function check(file: string, source: string, ...args: string[]) {
  const header = `
    import { Arg, Describe, Tool, ToolRunner, Write } from 'toolgate';
    import { scriptedClaude } from 'toolgate/testing';
    import { IsObject, IsOptional, IsString, MaxLength } from 'class-validator';
    const description = ${JSON.stringify(description)};
    class Orders { @Tool({ description }) getOrder(@Arg('id', { description: 'Its number' }) id: string) {} }`;
  const module = file.endsWith('.mjs') ? ts.ModuleKind.ES2022 : ts.ModuleKind.CommonJS;
  const compilerOptions = {
    module,
    target: ts.ScriptTarget.ES2022,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
  };
  writeFileSync(join(app, file), ts.transpileModule(header + source, { compilerOptions }).outputText);
  return toolgate('check', file, ...args);
}

it('shows kind, strictness, share of the limits and cost, with no key or container', () => {
  const { stdout, status } = check(
    'table.js',
    `class NoteDto { @Describe('The note') @IsOptional() @IsString() note?: string; }
     class TagsDto { @Describe('The tags') @IsObject() tags: Record<string, string>; }
     export class Desk extends Orders {
       constructor(database: Map<string, string>) { super(); throw new Error('never built'); }
       @Tool({ description, roles: ['admin'] }) @Write() addNote(dto: NoteDto) {}
       @Tool({ description, defer: true }) findByTags(dto: TagsDto) {}
     }
     export { Orders };`,
  );
  expect(stdout).toMatch(/^get_order +read +0\/24 +0\/16 +~\d+ +yes$/m);
  expect(stdout).toMatch(/^add_note +write +1\/24 +0\/16 +~\d+ +yes$/m);
  expect(stdout).toMatch(/^find_by_tags +read, deferred .* no: .*tags/m);
  expect(stdout).toMatch(/^tool_search_tool_bm25 +server/m);
  expect(stdout).toContain('2 of 20 strict tools, 1 of 24 optional properties');
  expect(status).toBe(0);
});

it.each([
  ['named.mjs', 'export { Orders };'],
  ['list.mjs', 'export default [Orders];'],
  ['instance.js', 'export default new Orders();'],
  ['assigned.js', 'export = Orders;'],
  [
    'busy.js',
    "console.log('connecting'); setInterval(() => {}, 1000); export const tools = [Orders]; export { Orders };",
  ],
])('prints only the definitions under --json for %s', (file, source) => {
  const { stdout, status } = check(file, source, '--json');
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    [expect.objectContaining({ name: 'get_order', strict: true })],
  ]);
});

it("shows each exported runner's own catalog", () => {
  const { stdout } = check(
    'runners.mjs',
    `const options = { client: scriptedClaude([]).client, model: 'claude-opus-5-6', tools: [new Orders()] };
     export const tight = new ToolRunner(options), loose = new ToolRunner({ ...options, strict: false });`,
  );
  expect(stdout).toMatch(/loose:\n[^]*no: strict is off[^]*tight:\n[^]* yes\n/);
});

it('flags what would mislead or slip past the gate, unless told to ignore it', () => {
  const source = `
    class Line { @MaxLength(9) sku: string; note: string; }
    export class Desk { @Tool({ description: 'Deletes.' }) deleteLine(line: Line) {} }`;
  const { stdout, status } = check('flags.js', source);
  expect(stdout).toMatch(/delete_line \[unmarked-write\].*@Write\(\) to Desk\.deleteLine/);
  expect(stdout).toContain('delete_line [thin-description]');
  expect(stdout).toMatch(/delete_line \[undescribed-parameter\].*sku/);
  expect(stdout).toMatch(/delete_line \[undecorated-field\].*Line\.note/);
  expect(status).toBe(1);

  const ignoring = ['thin-description', 'undecorated-field', 'delete_line:undescribed-parameter'].flatMap(
    (what) => ['--ignore', what],
  );
  const partly = toolgate('check', 'flags', '--json', ...ignoring);
  expect([partly.status, partly.stderr.match(/\[.*?\]/g)]).toEqual([1, ['[unmarked-write]']]);
  expect(toolgate('check', 'flags.js', '--ignore', 'delete_line').status).toBe(0);
});

it.each([
  ['sendMail', true],
  ['erp_delete_order', true],
  ['orderCancel', true],
  ['setStatus', true],
  ['getRefund', false],
  ['refundStatus', false],
  ['fileSearch', false],
  ['settings', false],
])('takes %s for a write: %s', (name, flagged) => {
  class Desk {
    @Tool({ description, name }) method() {}
  }
  const [tool] = catalogOf([Desk]).catalog.tools.values();
  expect(findingsOf(tool).map(({ rule }) => rule)).toEqual(flagged ? ['unmarked-write'] : []);
});

it('fails with the problems that would stop a runner', () => {
  const { stderr, status } = check('broken.js', 'export class Desk { @Write() pay() {} }');
  expect([status, stderr]).toEqual([1, expect.stringContaining('Desk.pay: it has @Write but no @Tool')]);
});

it('exits with 2 and says why when there is nothing to check', () => {
  writeFileSync(join(app, 'source.ts'), '@Tool() class A {}');
  const outcomes = [
    check('empty.js', 'export const answer = 42;'),
    check('throws.js', "throw new Error('no database');"),
    toolgate('check', 'source.ts'),
    toolgate('check', 'missing.js'),
    toolgate('chek', 'empty.js'),
  ];
  expect(outcomes.map(({ status, stderr }) => [status, stderr])).toEqual(
    ['exports no class', 'no database', 'build first', 'There is no module', 'Usage:'].map((why) => [
      2,
      expect.stringContaining(why),
    ]),
  );
});
