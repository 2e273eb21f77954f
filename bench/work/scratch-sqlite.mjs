import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';

/** A database file in which every commit is synced to disk. */
export function scratchSqlite() {
  const folder = mkdtempSync(join(tmpdir(), 'toolgate-bench-'));
  const db = new Database(join(folder, 'runs.db'));
  db.exec('pragma journal_mode = wal; pragma synchronous = full');
  return {
    db,
    close: () => {
      db.close();
      rmSync(folder, { recursive: true });
    },
  };
}
