import { readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { dirname, extname, join } from 'node:path';

interface PageFile {
  readonly type: string;
  content(request: IncomingMessage): string;
}

const TYPES: Readonly<Record<string, string>> = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** The page and its files, by path. They ship as they were written, outside `dist`. */
export function loadPage(): Map<string, PageFile> {
  const folder = join(dirname(require.resolve('toolgate/package.json')), 'src/inbox/page');
  const html = readFileSync(join(folder, 'index.html'), 'utf8');
  const files = new Map<string, PageFile>();
  files.set('/', {
    type: 'text/html',
    content: (request) => html.replaceAll('"./page/', () => `"./${missingFolder(request)}page/`),
  });
  for (const name of readdirSync(folder)) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    const content = readFileSync(join(folder, name), 'utf8');
    files.set(`/page/${name}`, { type, content: () => content });
  }
  return files;
}

/** At `/inbox`, unlike `/inbox/`, links must start with `inbox/`. They stay relative, to work behind any proxy. */
function missingFolder(request: IncomingMessage & { originalUrl?: string }): string {
  const last = (request.originalUrl ?? request.url)?.split('?')[0]?.split('/').at(-1);
  return last ? `${last.replace(/[^\w.~%-]/g, (char) => `&#${char.charCodeAt(0)};`)}/` : '';
}
