// Writes the JavaScript in dist. It is bundled because Node takes twice as long to load the core file by file.
import { readFileSync } from 'node:fs';
import { isAbsolute, posix, relative, sep } from 'node:path';
import { build } from 'rolldown';

const ENTRIES = ['index', 'bullmq/index', 'cli/main', 'inbox/index', 'nest/index', 'testing/index'];
const ESM_TWINS = ['nest/index', 'testing/index'];

/** A twin holds no copy of the code. It imports CommonJS modules, and these become entries too. */
function importsOf(twin) {
  const source = readFileSync(`src/${twin}.mts`, 'utf8');
  return [...source.matchAll(/^(?:import|export) (?!type )[^;]* from '(\..+)\.js'/gm)].map(([, path]) =>
    posix.join(twin, '..', path),
  );
}

function isCore(file) {
  const [folder] = relative('src', file).split(sep);
  return folder !== 'index.ts' && !ENTRIES.some((entry) => posix.dirname(entry) === folder);
}

const inputs = (names, extension) =>
  Object.fromEntries(names.map((name) => [name, `src/${name}.${extension}`]));

await build([
  {
    input: inputs([...ENTRIES, ...ESM_TWINS.flatMap(importsOf)], 'ts'),
    external: (id, importer) => importer !== undefined && !id.startsWith('.') && !isAbsolute(id),
    platform: 'node',
    output: {
      dir: 'dist/src',
      format: 'cjs',
      strict: true,
      keepNames: true,
      comments: { jsdoc: false },
      chunkFileNames: 'chunks/[name].js',
      // The core stays out of index.js, because an ES module that imports a CommonJS file first scans all of it.
      codeSplitting: { groups: [{ name: 'core', test: isCore }] },
    },
  },
  {
    input: inputs(ESM_TWINS, 'mts'),
    external: (_, importer) => importer !== undefined,
    makeAbsoluteExternalsRelative: false,
    output: { dir: 'dist/src', format: 'esm', entryFileNames: '[name].mjs' },
  },
]);
