import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import ts from 'typescript';

const root = join(__dirname, '../..');
const manifest = require('../../package.json');

const EXPORTS = {
  '.': {
    values: `Arg Describe JsonSchema RunAccessError RunConflictError RunFailedError Tool ToolConfigError ToolContent
      ToolCtx ToolFailure ToolRunner ToolSet Verdict Write memoryStore postgresStore printable sqliteStore
      storeMigrations terminalPolicy typediResolver`,
    types: `Actor Admin Approval ApprovalsOptions ArgOptions Call ClaudeClient Field Invocation JournalEvent Limits
      Logger Message Outcome Page PageOptions Policy PolicyCall PolicyObject PostgresPool Reconciliation
      RequestParams Resolver ResumeOptions Run RunEvent RunOptions RunStatus SendOptions SqlStoreOptions
      SqliteDatabase Store StrictMode ToolContext ToolDefinition ToolOptions ToolRunnerOptions ToolSetOptions
      ToolSource UnknownOutcome Usage Vote Worker WorkerOptions WriteOptions`,
  },
  './testing': {
    values: 'lastResults scriptedClaude storeContract toolCall',
    types: `ScriptedBlock ScriptedClaude ScriptedOptions ScriptedReply ScriptedRequest ScriptedResult ScriptedStep`,
  },
  './nest': {
    values: 'InjectRunner ToolgateModule getRunnerToken streamRun',
    types: 'ChatApproval ChatEvent StreamRunOptions ToolRequest ToolgateAsyncOptions ToolgateOptions',
  },
  './inbox': { values: 'createInbox', types: 'InboxHandler InboxOptions' },
  './bullmq': { values: 'connectQueue startQueueWorker', types: 'QueueWorkerOptions RunQueueOptions' },
};

const sorted = (...lists: string[]) => lists.join(' ').split(/\s+/).sort();

/** Each built file that an entry leads to: one, or one for `import` and one for `require`. */
const targets = Object.entries(EXPORTS).flatMap(([entry, names]) => {
  const target = manifest.exports[entry];
  return (target.import ? [target.import, target.require] : [target]).map((files) => ({
    ...names,
    code: files.default as string,
    declarations: join(root, files.types),
  }));
});

/** In a process of its own, because jest has its own loader and maps `toolgate` to the source. */
function evaluate(code: string): string[] {
  const script = `(async () => { ${code} })().then((value) => console.log(JSON.stringify(value)))`;
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: root, encoding: 'utf8' }));
}

describe('the built package', () => {
  const program = ts.createProgram(
    targets.map(({ declarations }) => declarations),
    { module: ts.ModuleKind.Node16, noLib: true, types: [] },
  );
  const checker = program.getTypeChecker();
  const declaredIn = (file: string) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);

  it('has no other entries', () => {
    expect(Object.keys(manifest.exports)).toEqual([...Object.keys(EXPORTS), './package.json']);
  });

  describe.each(targets)('$code', ({ values, types, code, declarations }) => {
    it('gives an ES module exactly the listed values', () => {
      const names = evaluate(`return Object.keys(await import('${code}'))`);
      const interop = ['default', '__esModule', 'module.exports'];
      expect(names.filter((name) => !interop.includes(name))).toEqual(sorted(values));
    });

    it('declares exactly the listed values and types', () => {
      const names = declaredIn(declarations).map(({ name }) => name);
      expect(names.sort()).toEqual(sorted(values, types));
    });

    it('describes each export, with one example', () => {
      const lacking = declaredIn(declarations).filter((exported) => {
        const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
        const examples = symbol.getJsDocTags(checker).filter(({ name }) => name === 'example');
        return symbol.getDocumentationComment(checker).length === 0 || examples.length !== 1;
      });
      expect(lacking.map(({ name }) => name)).toEqual([]);
    });
  });

  it('keeps the names of classes and functions, for stack traces', () => {
    const renamed = `Object.entries(require('toolgate')).filter(([name, value]) => typeof value === 'function' && value.name !== name)`;
    expect(evaluate(`return ${renamed}.map(([name]) => name)`)).toEqual([]);
  });

  it.each(['toolgate', 'toolgate/inbox', 'toolgate/testing'])(
    '%s loads no optional peer and no driver',
    (entry) => {
      const files = evaluate(`require('${entry}'); return Object.keys(require.cache)`);
      const loaded = new Set(files.map((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1]));
      const unwanted = [...Object.keys(manifest.peerDependenciesMeta), 'pg', 'libsql', 'ioredis'];
      expect(files.length).toBeGreaterThan(1);
      expect(unwanted.filter((name) => loaded.has(name))).toEqual([]);
    },
  );
});
