import { execFileSync } from 'node:child_process';
import { assistant, params, result, user, verdictOn } from './requests';

const child = `
  const { scriptedClaude, toolCall } = require('toolgate/testing');
  const claude = scriptedClaude([toolCall('t')]);
  claude.client.messages.stream(${JSON.stringify(params())}).finalMessage().then(({ content }) => {
    claude.assertDone();
    console.log(JSON.stringify(content));
  });`;

test('plain Node processes sign replies that verify here, and never repeat an id', async () => {
  const [one, other] = [1, 2].map(() =>
    JSON.parse(execFileSync(process.execPath, ['-e', child], { encoding: 'utf8' })),
  );
  const messages = [user('Hi'), assistant(...one), user(result(one[1].id))];
  expect(one[1].id).not.toBe(other[1].id);
  expect(await verdictOn({ messages })).toBe('accepted');
  expect(await verdictOn({ messages, system: 'New' })).toContain('Invalid `signature`');
});
