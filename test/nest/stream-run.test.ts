import { ClassSerializerInterceptor, Controller, Injectable, Query, Scope, Sse } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { createParser } from 'eventsource-parser';
import { lastValueFrom, map, of, toArray } from 'rxjs';
import { Arg, Tool, ToolRunner, Verdict, Write } from 'toolgate';
import { streamRun, type ToolgateOptions } from 'toolgate/nest';
import { scriptedClaude, toolCall } from 'toolgate/testing';
import { admin, asking, boot, clerk, description, signal } from './app';

async function chat(
  options: Partial<ToolgateOptions> = {},
  whilePaying: () => unknown = () => undefined,
  globals: any[] = [],
  beforeInit?,
) {
  const paid = jest.fn();
  @Injectable()
  class Shop {
    @Tool({ description })
    look(@Arg('key') key: string) {
      return `internal row ${key}`;
    }
    @Tool({ description })
    @Write({ summary: () => 'Pay' })
    async pay(@Arg('amount') amount: number) {
      await whilePaying();
      paid(amount);
    }
  }
  @Controller()
  class Chat {
    constructor(private readonly runner: ToolRunner) {}
    @Sse('chat')
    chat(@Query() { input, runId, requestId, as }: any) {
      return streamRun(this.runner, { actor: as ? admin : clerk, input, runId, requestId });
    }
    @Sse('clock')
    clock() {
      return of({ type: 'tick', data: 1 });
    }
  }
  const booted = await boot({ providers: [Shop, ...globals], controllers: [Chat] }, options, beforeInit);
  await booted.app.listen(0, '127.0.0.1');
  const url = await booted.app.getUrl();
  const open = (query, init?: RequestInit) =>
    fetch(`${url}/chat?${new URLSearchParams(query).toString()}`, init);
  const read = async (query) => {
    const raw = await (await open(query)).text();
    const events: any[] = [];
    createParser({ onEvent: ({ event, data }) => events.push({ event, ...JSON.parse(data) }) }).feed(raw);
    return { raw, events, last: events.at(-1) };
  };
  return { ...booted, paid, open, read, url };
}

test('streams text and the names of tools, and keeps their inputs, results and the thinking back', async () => {
  const thinking = { type: 'thinking', thinking: 'private musing' };
  const { client } = scriptedClaude([
    [thinking, toolCall('look', { key: 'k-77' }, 'toolu_1')],
    'Found it.',
    'Bye.',
  ]);
  const { read } = await chat({ client });
  const { raw, events, last } = await read({ input: 'Look.' });

  expect(raw).not.toMatch(/k-77|internal row|private musing/);
  expect(events.map(({ event }) => event)).toEqual(events.map(({ type }) => type));
  expect(events.find(({ type }) => type === 'result').call).toEqual({
    id: 'toolu_1',
    tool: 'look',
    outcome: 'succeeded',
  });
  expect(events.flatMap((event) => (event.type === 'text' ? event.text : [])).join('')).toBe('Found it.');
  expect(last).toMatchObject({ type: 'done', status: 'completed', text: 'Found it.' });
  expect((await read({ input: 'Thanks.', runId: last.runId })).last).toMatchObject({
    runId: last.runId,
    text: 'Bye.',
  });
});

test("shows a write's values only to a requester who is to confirm it", async () => {
  const policy = ({ input }: any) =>
    input.amount < 100 ? Verdict.confirm() : Verdict.escalate({ role: 'admin' });
  const { read } = await chat({ policy });
  const [small] = (await read({ input: asking('pay', { amount: 5 }) })).last.pending;
  const [large] = (await read({ input: asking('pay', { amount: 500 }) })).last.pending;
  expect(small.fields).toMatchObject([{ path: 'amount', value: 5 }]);
  expect(large.summary).toBe('Pay');
  expect(large).not.toHaveProperty('fields');
});

test('an approved write and the rest of its run outlast the client', async () => {
  const [paying, left] = [signal(), signal()];
  const { app, read, open, runner, paid } = await chat({ policy: () => Verdict.confirm() }, () => {
    paying.resolve();
    return left.promise;
  });
  const { runId, pending } = (await read({ input: asking('pay', { amount: 5 }) })).last;
  await runner.approve(pending[0].id, { by: clerk });

  app.getHttpServer().once('request', (_, response) => response.once('close', left.resolve));
  const client = new AbortController();
  await open({ runId }, { signal: client.signal });
  await paying.promise;
  client.abort();
  await left.promise;

  expect((await read({ runId })).last).toMatchObject({ type: 'done', status: 'completed' });
  expect(paid.mock.calls).toEqual([[5]]);
});

test('keeps an EventSource from sending a message twice', async () => {
  const { read, paid } = await chat();
  const input = asking('pay', { amount: 5 });
  const retries = ({ raw }) =>
    raw
      .trim()
      .split('\n\n')
      .map((event) => event.includes('retry: 2147483647'));
  expect(retries(await read({ input }))[0]).toBe(true);

  const repeatable = retries(await read({ input, requestId: 'r1' }));
  expect([repeatable[0], repeatable.at(-1)]).toEqual([false, true]);
  await read({ input, requestId: 'r1' });
  expect(paid).toHaveBeenCalledTimes(2);
});

describe('under a global interceptor that wraps every response', () => {
  class Envelope {
    intercept(_, next) {
      return next.handle().pipe(map((data) => ({ ok: true, data })));
    }
  }
  const global = (useClass, scope?: Scope) => ({ provide: APP_INTERCEPTOR, useClass, scope });

  test.each<[string, any[], any]>([
    ['APP_INTERCEPTOR', [global(Envelope)], undefined],
    ['a request-scoped one', [global(Envelope, Scope.REQUEST)], undefined],
    ['one inside a serializer', [global(ClassSerializerInterceptor), global(Envelope)], undefined],
    ['useGlobalInterceptors', [], (app) => app.useGlobalInterceptors(new Envelope())],
  ])(
    "a run's events keep their name, data and retry, and other routes their envelope: %s",
    async (_, globals, beforeInit) => {
      const { read, url } = await chat({}, undefined, globals, beforeInit);
      const { raw, last } = await read({ input: asking('look', { key: 'a' }) });
      expect(raw.trim().split('\n\n')[0]).toMatch(/^event: request\n.*^retry: 2147483647$/ms);
      expect(last).toMatchObject({ event: 'done', type: 'done', text: 'internal row a' });
      expect(raw).not.toContain('toolgate');
      expect(await (await fetch(`${url}/clock`)).text()).toContain('data: {"type":"tick","data":1}');
    },
  );
});

test('logs an internal error and sends only its reference', async () => {
  const { client } = scriptedClaude([{ error: { status: 401, message: 'bad key sk-123' } }]);
  const { read, errors } = await chat({ client });
  const { raw, last } = await read({ input: 'Hi' });
  expect(raw).not.toContain('sk-123');
  expect(last).toMatchObject({ type: 'failure', status: 500, runId: expect.any(String) });
  expect(errors.find((line) => line.includes(/reference \w+/.exec(last.message)![0]))).toContain('sk-123');
});

test("answers an empty message, a list and someone else's run plainly", async () => {
  const { read, errors } = await chat();
  const { runId } = (await read({ input: asking('look', { key: 'a' }) })).last;
  expect((await read({ input: ' ' })).last).toMatchObject({ status: 400, message: 'The message is empty.' });
  expect((await read('input=a&input=b')).last).toMatchObject({ status: 400, message: 'input must be text.' });
  expect((await read({ runId, as: 'admin' })).events).toEqual((await read({ runId: 'nothing' })).events);
  expect((await read({ runId, as: 'admin' })).last.status).toBe(404);
  expect(errors).toEqual([]);
});

test('runs once however often it is subscribed to, and `view` chooses what is sent', async () => {
  const { runner, paid } = await chat();
  const view = (event) => (event.type === 'call' ? event.call.input : undefined);
  const stream = streamRun(runner, { actor: clerk, input: asking('pay', { amount: 5 }), view }).pipe(
    toArray(),
  );
  const [events] = await Promise.all([lastValueFrom(stream), lastValueFrom(stream)]);
  await lastValueFrom(stream);
  expect(events).toMatchObject([{ type: 'call', data: { amount: 5 } }, { type: 'done' }]);
  expect(paid).toHaveBeenCalledTimes(1);
});
