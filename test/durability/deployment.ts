import { setTimeout } from 'node:timers/promises';
import { scratchFiles } from '../support/scratch-files';
import { describePostgres, postgresSchema } from '../support/servers';

const { readLines, startReplica } = require('./start-replica.cjs');

export const actor = { id: 'clerk' };
export const ann = { id: 'ann', roles: ['manager'] };
export const bob = { id: 'bob', roles: ['manager'] };

/** What to tell the scripted Claude so that it proposes these refunds. */
export const asking = (order: string, ...amounts: number[]) => ({
  input: JSON.stringify(amounts.map((amount) => ({ order, amount }))),
  actor,
});

export const refundOutcomes = (run) =>
  run.calls.filter(({ tool }) => tool === 'refund').map(({ outcome }) => outcome);

export async function until<Value>(
  read: () => Value | Promise<Value>,
): Promise<Exclude<NonNullable<Value>, false>> {
  for (const deadline = performance.now() + 30_000; performance.now() < deadline; await setTimeout(20)) {
    const value = await read();
    if (value) return value as any;
  }
  throw new Error(`Gave up waiting for ${read.toString()}`);
}

export interface Deployment {
  /** A new process on the shared database and ledger. It is killed when the test ends. */
  start(options?: object): any;
  /** The ledger's entries for one order. */
  effects(order: string): any[];
}

/** Declares `suite` once for each database; each test gets an empty one. */
export function onEachDatabase(suite: (deployment: Deployment) => void): void {
  const newFile = scratchFiles();
  const declare = (open: () => Promise<{ database: object; drop?(): Promise<void> }>) => () => {
    let opened: Awaited<ReturnType<typeof open>>;
    let ledger: string;
    const replicas: any[] = [];
    beforeEach(async () => {
      opened = await open();
      ledger = newFile('jsonl');
    });
    afterEach(async () => {
      await Promise.all(replicas.splice(0).map((replica) => replica.kill()));
      await opened.drop?.();
    });
    suite({
      start(options) {
        replicas.push(startReplica({ database: opened.database, ledger, ...options }));
        return replicas.at(-1);
      },
      effects: (order) => readLines(ledger).filter((effect) => effect.order === order),
    });
  };
  describe(
    'on SQLite',
    declare(async () => ({ database: { sqlite: newFile('db') } })),
  );
  describePostgres(
    'on Postgres',
    declare(async () => {
      const { url, drop } = await postgresSchema();
      return { database: { postgres: url }, drop };
    }),
  );
}
