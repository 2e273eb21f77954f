import { lastResults, scriptedClaude, toolCall } from 'toolgate/testing';

test('a call and its result go through the real client', async () => {
  const claude = scriptedClaude([
    toolCall('ping', { n: 1 }),
    (request) => `Got ${lastResults(request)[0]!.text}`,
  ]);
  const base = { model: 'claude-opus-5-6', max_tokens: 100 };
  const messages: any[] = [{ role: 'user', content: 'Hi' }];
  const first: any = await claude.client.messages.stream({ ...base, messages }).finalMessage();
  messages.push(
    { role: 'assistant', content: first.content },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: first.content[1].id, content: 'pong' }] },
  );
  expect(await claude.client.messages.stream({ ...base, messages }).finalText()).toBe('Got pong');
  claude.assertDone();
});
