import { UseGuards } from '@nestjs/common';
import * as validator from 'class-validator';
import * as toolgate from 'toolgate';
import { Arg, Tool, ToolCtx, ToolSet, Write, type ToolContext } from 'toolgate';
import ts from 'typescript';
import { catalogOf, description } from './catalog-of';

class Dto {
  @validator.IsString() id!: string;
}

/** Compiles one class `T` without checking its types, as swc, tsx or ts-jest would. */
function compiled(source: string, compilerOptions: ts.CompilerOptions = {}) {
  const { outputText } = ts.transpileModule(source, {
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
      ...compilerOptions,
    },
  });
  const wrapped = (_target, _key, descriptor) => ({
    ...descriptor,
    value: (...args) => descriptor.value(...args),
  });
  const scope = { ...toolgate, Dto, description, wrapped, UseGuards, Circular: undefined };
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function(...Object.keys(scope), `${outputText}; return T;`)(...Object.values(scope));
}
const noMetadata = { emitDecoratorMetadata: false };

describe('start-up names the class, the member and the fix for', () => {
  it.each([
    ['@Write without @Tool', '@Write() m() {}', /@Write but no @Tool\. Add @Tool/],
    ['@Arg without @Tool', "m(@Arg('a') a: string) {}", /@Arg but no @Tool/],
    ['@Write without brackets', '@Tool({ description }) @Write m() {}', /Write @Write\(\.\.\.\)/],
    ['@Tool without brackets', '@Tool m() {}', /Write @Tool\(\.\.\.\)/],
    ['@Tool twice', '@Tool({ description }) @Tool({ description }) m() {}', /@Tool twice/],
    ['a static method', '@Tool({ description }) static m() {}', /Remove "static"/],
    ['an arrow property', '@Tool({ description }) m = () => 1;', /Write it as a method/],
    ['a getter', '@Tool({ description }) get m() { return 1; }', /Write it as a method/],
    ['no options', '@Tool() m() {}', /takes an object of options/],
    ['a blank description', "@Tool({ description: ' ' }) m() {}", /"description" must be text/],
    ['a misspelt option', "@Tool({ description, role: ['a'] }) m() {}", /no option "role".*roles/],
    ['roles as text', "@Tool({ description, roles: 'admin' }) m() {}", /"roles" must be a list/],
    ['no roles', '@Tool({ description, roles: [] }) m() {}', /one or more roles/],
    [
      'a timeout that no timer holds',
      '@Tool({ description, timeoutMs: Infinity }) m() {}',
      /"timeoutMs" must be/,
    ],
    ['a bad name', "@Tool({ description, name: 'erp.get order' }) m() {}", /"name" must be 1 to 128/],
    [
      'a summary as text',
      "@Tool({ description }) @Write({ summary: 'Pays' }) m() {}",
      /"summary" must be a function/,
    ],
    [
      'an expose class lost to a circular import',
      '@Tool({ description, expose: Circular }) m() {}',
      /circular import/,
    ],
    ['an expose class that exposes nothing', '@Tool({ description, expose: Dto }) m() {}', /Add @Expose\(\)/],
    [
      'an interface parameter',
      '@Tool({ description }) m(a: { id: string }) {}',
      /interface.*"import type".*input: TheDto/,
    ],
    ['a bare scalar', '@Tool({ description }) m(a: string) {}', /Add @Arg\('name'\)/],
    [
      'a context without @ToolCtx',
      '@Tool({ description }) m(a: Dto, ctx: ToolContext) {}',
      /parameter 2.*@ToolCtx\(\)/,
    ],
    ['a lone context without @ToolCtx', '@Tool({ description }) m(ctx: ToolContext) {}', /add @ToolCtx\(\)/],
    ['a DTO beside @Args', "@Tool({ description }) m(@Arg('a') a: string, b: Dto) {}", /one DTO or @Args/],
    ['input beside @Args', "@Tool({ description, input: Dto }) m(@Arg('a') a: string) {}", /Keep one/],
    [
      'one @Arg name twice',
      "@Tool({ description }) m(@Arg('a') a: string, @Arg('a') b: string) {}",
      /its own name/,
    ],
    ['@Arg without a name', '@Tool({ description }) m(@Arg() a: string) {}', /needs a name/],
    ['@Arg with @ToolCtx', "@Tool({ description }) m(@Arg('a') @ToolCtx() a: string) {}", /Keep one/],
    ['an @Arg of unknown type', "@Tool({ description }) m(@Arg('a') a: string[]) {}", /type/],
    [
      'a guard',
      '@Tool({ description }) @UseGuards(class G { canActivate() {} }) m() {}',
      /@UseGuards.*ToolgateModule/,
    ],
    [
      'a guard under a wrapper',
      '@wrapped @Tool({ description }) @UseGuards(class G { canActivate() {} }) m() {}',
      /@UseGuards/,
    ],
  ])('%s', (_title, member, fix) => {
    const { problems } = catalogOf([compiled(`class T { ${member} }`)]);
    expect(problems).toEqual([expect.stringMatching(/^T\.m\b/)]);
    expect(problems[0]).toMatch(fix);
  });

  it('a class brought in with import type', () => {
    class T {
      @Reflect.metadata('design:paramtypes', [Function]) @Tool({ description }) m(_dto: Dto) {}
    }
    expect(catalogOf([T]).problems).toEqual([expect.stringMatching(/^T\.m: .*"import type".*plain import/)]);
  });

  it('standard decorators', () => {
    const standard = { experimentalDecorators: false, emitDecoratorMetadata: false };
    expect(
      catalogOf([compiled('class T { @Tool({ description }) @Write() m() {} }', standard)]).problems,
    ).toEqual([expect.stringMatching(/^T\.m: .*TC39.*"experimentalDecorators"/)]);
  });

  it.each([
    'm(a: Dto) {}',
    'm(a: Dto = new Dto()) {}',
    '@wrapped m(a: Dto) {}',
    '@wrapped m(a: Dto, @ToolCtx() c) {}',
    'm(@ToolCtx() c, a: Dto = new Dto()) {}',
  ])('missing type metadata on %s', (member) => {
    expect(
      catalogOf([compiled(`class T { @Tool({ description }) ${member} }`, noMetadata)]).problems,
    ).toEqual([expect.stringMatching(/^T\.m: .*emitDecoratorMetadata.*input: TheDto/)]);
  });

  it.each([
    [
      '@Write on the class',
      '@Write() class T { @Tool({ description }) m() {} }',
      /^T: @Write is in the wrong place/,
    ],
    [
      'a bad prefix',
      "@ToolSet({ prefix: 'a b' }) class T { @Tool({ description }) m() {} }",
      /^T: .*"prefix"/,
    ],
    [
      'a method name that no tool can have',
      'class T { @Tool({ description }) größe() {} }',
      /^T\.größe: .*@Tool\(\{ name \}\)/,
    ],
    ['no tools', 'class T { m() {} }', /^T has no @Tool method/],
    [
      'a guard on the class',
      '@UseGuards(class G { canActivate() {} }) class T { @Tool({ description }) m() {} }',
      /^T\.m: .*@UseGuards/,
    ],
  ])('%s', (_title, source, problem) => {
    expect(catalogOf([compiled(source)]).problems).toEqual([expect.stringMatching(problem)]);
  });

  it('two tools of one name', () => {
    class A {
      @Tool({ description }) webSearch() {}
    }
    class B {
      @Tool({ description, name: 'web_search' }) other() {}
    }
    expect(catalogOf([A, B]).problems).toEqual([
      expect.stringMatching(/^A\.webSearch and B\.other .*@ToolSet/),
    ]);
    expect(catalogOf([A, { type: 'web_search_20250305', name: 'web_search' }]).problems).toEqual([
      expect.stringMatching(/^web_search_20250305 and A\.webSearch/),
    ]);
  });

  it('a tool with the name of the search tool that defer adds', () => {
    class A {
      @Tool({ description, defer: true }) toolSearchToolBm25() {}
    }
    expect(catalogOf([A]).problems).toEqual([expect.stringMatching(/A\.toolSearchToolBm25 are both named/)]);
  });
});

it('lists every problem at once', () => {
  @ToolSet({ prefix: 'ok' })
  class T {
    @Write() a() {}
    @Tool({ description: '' }) b(_id: string) {}
    @Tool({ description }) fine(@Arg('id') _id: string, @ToolCtx() _ctx: ToolContext) {}
  }
  const { problems } = catalogOf([T, undefined, [T], 'T'], { strict: 'yes' });
  expect(problems.map((problem) => problem.split(/:? /)[0])).toEqual([
    'T.a',
    'T.b',
    'T.b',
    'tools[1]',
    'tools[2]',
    'tools[3]',
    '"strict"',
  ]);
  expect(catalogOf(T).problems).toEqual([expect.stringContaining('must be a list')]);
});

it('works without type metadata once input or type is given', () => {
  const T = compiled(
    `class T {
      @Tool({ description }) none() {}
      @Tool({ description }) mine(@ToolCtx() c) {}
      @Tool({ description, input: Dto }) @wrapped dto(@ToolCtx() c, a: Dto) {}
      @Tool({ description }) @wrapped args(@Arg('id', { type: String }) id: string) {}
    }`,
    noMetadata,
  );
  const { catalog, problems } = catalogOf([T]);
  expect(problems).toEqual([]);
  expect([...catalog.tools.values()].map(({ parameters }) => parameters.map(({ kind }) => kind))).toEqual([
    [],
    ['context'],
    ['context', 'input'],
    ['arg'],
  ]);
});

it('accepts guards that the resolver enforces', () => {
  const T = compiled('@UseGuards(class G { canActivate() {} }) class T { @Tool({ description }) m() {} }');
  expect(catalogOf([T], { resolver: { resolve() {}, enforcesGuards: true } }).problems).toEqual([]);
});
