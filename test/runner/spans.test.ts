import Anthropic from '@anthropic-ai/sdk';
import { context, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { toolCall } from 'toolgate/testing';
import { ann, lookup, max, open } from '../support/shop';

it("traces run, tool and approval around the SDK's request span, with no inputs, results or messages", async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const { claude, deploy, shop } = open([
    lookup('hunter2'),
    toolCall('refund', { orderId: 'hunter2', amount: 1 }),
    'hunter2',
  ]);
  shop.onRefund = () => Promise.reject(new Error('hunter2'));
  const runner = deploy({
    client: new Anthropic({ apiKey: 'dummy', baseURL: 'http://127.0.0.1', fetch: claude.fetch }),
  });

  const run = await runner.run({ input: 'hunter2', actor: ann });
  await runner.approve(run.pending[0].id, { by: max });
  await runner.resume(run.id, { actor: ann });

  const spans = exporter.getFinishedSpans();
  const runIds = spans
    .filter(({ name }) => name === 'invoke_agent shop')
    .map((span) => span.spanContext().spanId);
  const childrenOf = (id) =>
    spans
      .filter((span) => span.parentSpanContext?.spanId === id)
      .map(({ name }) => name)
      .sort();
  const request = 'anthropic.messages.create';
  expect(runIds.map(childrenOf)).toEqual([
    [request, request, 'approval refund', 'execute_tool lookup'],
    [request, 'execute_tool refund'],
  ]);
  const attributesOf = (name) =>
    spans.filter((span) => span.name === name).map(({ attributes }) => attributes);
  expect(attributesOf('approval refund').map((each) => each['toolgate.approval.status'])).toEqual([
    'pending',
    'approved',
  ]);
  expect(attributesOf('execute_tool refund')).toMatchObject([
    { 'gen_ai.tool.name': 'refund', 'error.type': 'unknown' },
  ]);
  expect(attributesOf('invoke_agent shop')[0]).toMatchObject({
    'gen_ai.conversation.id': run.id,
    'gen_ai.usage.output_tokens': run.usage.outputTokens,
  });
  expect(
    JSON.stringify(spans.map(({ attributes, events, status }) => [attributes, events, status])),
  ).not.toContain('hunter2');
  trace.disable();
  context.disable();
});
