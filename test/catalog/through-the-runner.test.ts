import { Exclude } from 'class-transformer';
import { Arg, Tool, ToolContent, ToolRunner } from 'toolgate';
import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';
import { Service } from 'typedi';
import { description } from './catalog-of';

const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'aGk=' } } as const;

@Service()
class Archive {
  readonly row = new (class Row {
    id = 9007199254740993n;
    self = this;
    secret = 'hunter2';
  })();
}

@Service()
class Desk {
  constructor(private readonly archive: Archive) {
    Exclude()(Object.getPrototypeOf(archive.row), 'secret');
  }

  @Tool({ description, examples: [{ id: 'a' }] })
  scan(@Arg('id') id: string) {
    return new ToolContent([`Scan ${id}\ud800`, '', image]);
  }

  @Tool({ description })
  row() {
    return this.archive.row;
  }

  @Tool({ description, defer: true })
  rare() {}
}

it('sends definitions and results that the API accepts', async () => {
  const claude = scriptedClaude([[toolCall('scan', { id: '7' }), toolCall('row', {})], 'Done.']);
  const runner = new ToolRunner({ client: claude.client, model: 'claude-opus-5-6', tools: [Desk] });
  const run = await runner.run({ input: 'Go.' });
  claude.assertDone();
  expect(claude.requests[0].tools!.map(({ name }) => name)).toEqual([
    'scan',
    'row',
    'rare',
    'tool_search_tool_bm25',
  ]);
  expect(run.messages[2].content[0]).toMatchObject({
    content: [{ type: 'text', text: 'Scan 7\ufffd' }, image],
  });
  expect(lastResults(claude.requests[1])[1].json).toEqual({ id: '9007199254740993', self: '[Circular]' });
});

it('carries many runs at once past a refused grammar, with one warning', async () => {
  const claude = scriptedClaude(() => 'Done.', { grammarLimit: 1 });
  const logger = { warn: jest.fn(), error: jest.fn() };
  const runner = new ToolRunner({ client: claude.client, model: 'claude-opus-5-6', tools: [Desk], logger });
  const runs = await Promise.all([1, 2, 3].map(() => runner.run({ input: 'Go.' })));
  expect(runs.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('grammar is too large')]]);
});
