import { Global, Injectable, Module } from '@nestjs/common';
import { Tool, ToolRunner, Verdict, Write } from 'toolgate';
import { boot, clerk, description, signal } from './app';

function shop() {
  const log: string[] = [];
  const started = signal();
  const hooks = (name: string) => ({
    provide: name,
    useValue: {
      onApplicationBootstrap: () => void log.push(`${name} open`),
      onModuleDestroy: () => void log.push(`${name} closed`),
    },
  });
  @Injectable()
  class Payments {
    @Tool({ description })
    @Write()
    async pay() {
      started.resolve();
      await new Promise((resolve) => setTimeout(resolve, 50));
      log.push('paid');
    }
  }
  @Global()
  @Module({ providers: [hooks('global db')] })
  class Database {}
  return { log, started, metadata: { imports: [Database], providers: [Payments, hooks('root db')] } };
}

const policy = () => Verdict.confirm();
const IN_ORDER = ['global db open', 'root db open', 'paid', 'root db closed', 'global db closed'];
afterEach(() => jest.restoreAllMocks());

test('the worker carries on an approved write, and finishes it before any database closes', async () => {
  const { log, started, metadata } = shop();
  const { app, runner, call } = await boot(metadata, { policy, worker: undefined });
  const { run } = await call('pay');
  await runner.approve(run.pending[0].id, { by: clerk });
  await started.promise;
  await app.close();
  expect(log).toEqual(IN_ORDER);
  expect((await runner.get(run.id, { actor: clerk })).calls[0].outcome).toBe('succeeded');
});

test('closing waits for a run that the app started', async () => {
  const { log, started, metadata } = shop();
  const { app, call } = await boot(metadata);
  const running = call('pay');
  await started.promise;
  await app.close();
  expect(log).toEqual(IN_ORDER);
  expect((await running).outcome).toBe('succeeded');
});

test("the worker starts after the app's own hooks, with its options", async () => {
  const { log, metadata } = shop();
  jest.spyOn(ToolRunner.prototype, 'startWorker').mockImplementation((options) => {
    log.push(`worker ${options?.concurrency}`);
    return { stop: async () => undefined };
  });
  await boot(metadata, { worker: { concurrency: 2 } });
  expect(log).toEqual(['global db open', 'root db open', 'worker 2']);
});

test('there is no worker under `worker: false`, or without a store', async () => {
  @Injectable()
  class Clock {
    @Tool({ description })
    now() {}
  }
  const startWorker = jest.spyOn(ToolRunner.prototype, 'startWorker');
  await boot({ providers: [Clock] }, { worker: false });
  await boot({ providers: [Clock] }, { worker: undefined, store: undefined, policy: undefined });
  expect(startWorker).not.toHaveBeenCalled();
});
