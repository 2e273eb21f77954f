import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives paths of new files in a folder that goes when the test file ends. */
export function scratchFiles(): (extension: string) => string {
  const folder = mkdtempSync(join(tmpdir(), 'toolgate-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  let count = 0;
  return (extension) => join(folder, `${++count}.${extension}`);
}
