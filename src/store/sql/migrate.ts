import { messageOf, ToolConfigError } from '../../domain/errors';
import type { Driver } from './driver';
import { migrationsOf } from './migrations';
import type { Tables } from './tables';

/** Brings the tables up to date. Any number of replicas may do so at once. */
export async function migrate(driver: Driver, tables: Tables): Promise<void> {
  await driver.open?.();
  const scripts = migrationsOf(driver.dialect, tables);
  let version = await versionOf(driver, tables);
  while (version < scripts.length) {
    const failure: unknown = await driver.script(scripts[version]!).catch((error: unknown) => error);
    const reached = await versionOf(driver, tables);
    // A failure is harmless if another replica got there first.
    if (reached <= version) {
      throw new Error(
        `toolgate could not bring its tables to version ${version + 1}: ${messageOf(failure)}. ` +
          `If this connection may not change tables, run the SQL from storeMigrations() yourself. If a name is taken, choose another \`prefix\`.`,
        { cause: failure },
      );
    }
    version = reached;
  }
  if (version > scripts.length) {
    throw new ToolConfigError(
      `${tables.migrations} says that the tables are at version ${version}, and this toolgate knows them up to version ${scripts.length}. ` +
        `Nothing was changed. Upgrade toolgate.`,
    );
  }
}

async function versionOf(driver: Driver, tables: Tables): Promise<number> {
  try {
    const text = `select max(version) as version from ${tables.migrations}`;
    const [row] = await driver.read({ text, values: [] });
    return Number(row!.version);
  } catch (error) {
    if (driver.dialect.isMissingTable(error)) return 0;
    throw error;
  }
}
