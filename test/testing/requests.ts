import { scriptedClaude, type ScriptedClaude } from 'toolgate/testing';

export const user = (...content: any[]) => ({ role: 'user', content: content.map(asBlock) });
export const assistant = (...content: any[]) => ({ role: 'assistant', content: content.map(asBlock) });
const asBlock = (part: any) => (typeof part === 'string' ? { type: 'text', text: part } : part);

export const result = (id: string, more: object = {}) => ({
  type: 'tool_result',
  tool_use_id: id,
  content: 'ok',
  ...more,
});

export const object = (properties: object = {}, more: object = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
  ...more,
});

export const tool = (name: string, more: object = {}) => ({ name, input_schema: object(), ...more });

export const params = (more: object = {}): any => ({
  model: 'claude-opus-5-6',
  max_tokens: 100,
  messages: [user('Hi')],
  ...more,
});

export const ask = (claude: ScriptedClaude, more?: object, options?: object): Promise<any> =>
  claude.client.messages.create(params(more), options);

export const post = (claude: ScriptedClaude, body: unknown, init?: RequestInit) =>
  claude.fetch('http://scripted-claude.invalid/v1/messages', {
    method: 'POST',
    body: JSON.stringify(body),
    ...init,
  });

/** `accepted`, or the status and words of the refusal. */
export async function verdictOn(more: object): Promise<string> {
  const response = await post(scriptedClaude(['Fine.']), params(more));
  return response.ok ? 'accepted' : `${response.status} ${((await response.json()) as any).error.message}`;
}

/** A rule, a request that keeps it, one that breaks it, and the API's words for that. */
export type Rule = [title: string, keeps: object, breaks: object, words: string];

export function testRules(rules: Rule[]): void {
  test.each(rules)('%s', async (_, keeps, breaks, words) => {
    expect(await verdictOn(keeps)).toBe('accepted');
    const verdict = await verdictOn(breaks);
    expect(verdict).toMatch(/^400 (?!scriptedClaude)/);
    expect(verdict).toContain(words);
  });
}
