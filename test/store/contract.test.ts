import Database from 'libsql';
import { Pool, types } from 'pg';
import { memoryStore, postgresStore, sqliteStore, type Store } from 'toolgate';
import { storeContract } from 'toolgate/testing';
import { describePostgres, postgresSchema } from '../support/servers';

function meetsTheContract(store: () => Store) {
  test.each(storeContract)('$title', ({ check }) => check(store()));
}

describe('the memory store', () => meetsTheContract(memoryStore));

describe('the SQLite store on libsql', () => meetsTheContract(() => sqliteStore(new Database(':memory:'))));

describe('the SQLite store on a connection that reads integers as BigInt', () => {
  meetsTheContract(() => sqliteStore(new Database(':memory:').defaultSafeIntegers()));
});

describePostgres('the Postgres store', () => {
  let schema: Awaited<ReturnType<typeof postgresSchema>>;
  beforeAll(async () => (schema = await postgresSchema()));
  afterAll(() => schema.drop());

  meetsTheContract(() => postgresStore(schema.pool));

  describe('on a serializable pool that reads integers as BigInt', () => {
    let pool: Pool;
    beforeAll(() => {
      const url = new URL(schema.url);
      url.searchParams.set(
        'options',
        `-c search_path=${schema.name} -c default_transaction_isolation=serializable`,
      );
      const getTypeParser: any = (id) => (id === types.builtins.INT8 ? BigInt : types.getTypeParser(id));
      pool = new Pool({ connectionString: url.href, types: { getTypeParser } });
    });
    afterAll(() => pool.end());

    meetsTheContract(() => postgresStore(pool));
  });
});

describe('the contract', () => {
  const faults: Record<string, (store: Store) => Partial<Store>> = {
    'ignores the expected version': (store) => ({
      append: async (id, _, ...rest) =>
        store.append(id, (await store.read(id, 0))?.events.length ?? 0, ...rest),
    }),
    'renews for anyone': () => ({ renew: async () => true }),
    'takes an empty tenant for none': (store) => ({
      approvals: ({ by, ...query }) =>
        store.approvals({ ...query, by: { ...by, tenant: by.tenant || undefined } }),
    }),
    'never gives a cursor': (store) => ({
      due: async (query) => ({ items: (await store.due(query)).items }),
    }),
    'prunes at any age': (store) => ({ prune: (runner) => store.prune(runner, 0) }),
  };

  test.each(Object.keys(faults))('fails a store that %s', async (fault) => {
    const store = memoryStore();
    const faulty = Object.assign(Object.create(store), faults[fault](store));
    await expect(Promise.all(storeContract.map(({ check }) => check(faulty)))).rejects.toMatchObject({
      code: 'ERR_ASSERTION',
    });
  });
});
