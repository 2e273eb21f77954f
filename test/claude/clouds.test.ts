import { crc32 } from 'node:zlib';
import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk';
import { AnthropicFoundry } from '@anthropic-ai/foundry-sdk';
import { AnthropicVertex } from '@anthropic-ai/vertex-sdk';
import { DONE, end, eventResponse, refund, shopRunner, spyOn, sse, start } from './fixtures';

const CALL = [start(), ...refund(0, 'a', '{"id":"A"}'), ...end('tool_use')];

const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
const checked = (bytes: Buffer) => Buffer.concat([bytes, uint32(crc32(bytes))]);

/** One message in AWS's binary event stream. */
function awsFrame(event: any): Buffer {
  const [fields, body] = event.exception
    ? [{ ':message-type': 'exception', ':exception-type': event.exception }, { message: event.message }]
    : [{ ':message-type': 'event', ':event-type': 'chunk' }, { bytes: btoa(JSON.stringify(event)) }];
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) => [
      Buffer.of(name.length),
      Buffer.from(name),
      Buffer.of(7, 0, value.length),
      Buffer.from(value),
    ]),
  );
  const payload = Buffer.from(JSON.stringify(body));
  const prelude = checked(
    Buffer.concat([uint32(16 + headers.length + payload.length), uint32(headers.length)]),
  );
  return checked(Buffer.concat([prelude, headers, payload]));
}

const awsResponse = (events: any[]) =>
  new Response(Buffer.concat(events.map(awsFrame)), {
    headers: { 'content-type': 'application/vnd.amazon.eventstream' },
  });

const playing = (...responses: Response[]) => spyOn(async () => responses.shift()!);

const bedrock = (fetch: any) =>
  new AnthropicBedrock({
    baseURL: 'http://bedrock.invalid',
    awsRegion: 'eu-west-1',
    apiKey: null,
    awsAccessKey: 'dummy',
    awsSecretKey: 'dummy',
    maxRetries: 0,
    fetch,
  });

const vertex = (fetch: any) => {
  const authClient: any = { getRequestHeaders: async () => new Headers({ authorization: 'Bearer dummy' }) };
  return new AnthropicVertex({
    baseURL: 'http://vertex.invalid/v1',
    region: 'europe-west1',
    projectId: 'shop',
    authClient,
    maxRetries: 0,
    fetch,
  });
};

describe('Bedrock', () => {
  it('runs a conversation, signed, with its cache marks on blocks', async () => {
    const { sent, fetch } = playing(awsResponse(CALL), awsResponse(DONE));
    const { run, shop } = shopRunner(bedrock(fetch), {
      model: 'anthropic.claude-opus-5-6',
      request: { betas: ['one'] },
    });
    expect((await run()).text).toBe('Done.');
    expect(shop.refunds).toEqual(['A']);
    const { url, headers, body } = sent[1]!;
    expect(url).toBe('http://bedrock.invalid/model/anthropic.claude-opus-5-6/invoke-with-response-stream');
    expect(headers.get('authorization')).toMatch(/^AWS4-HMAC-SHA256 Credential=dummy/);
    expect(body.anthropic_beta).toEqual(['one']);
    expect(body.cache_control).toBeUndefined();
    expect(body.messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' });
  });

  it.each(['modelStreamErrorException', 'validationException'])(
    'discards a reply that ends in a %s, and asks again',
    async (exception) => {
      const { fetch } = playing(
        awsResponse([...CALL.slice(0, -2), { exception, message: 'No match.' }]),
        awsResponse(DONE),
      );
      const { run, shop } = shopRunner(bedrock(fetch));
      expect((await run()).text).toBe('Done.');
      expect(shop.refunds).toEqual([]);
    },
  );

  it('stops as the API would when its error keeps naming schema enforcement', async () => {
    const { sent, fetch } = spyOn(async () =>
      Response.json({ message: 'Schema enforcement failed.' }, { status: 400 }),
    );
    expect(await shopRunner(bedrock(fetch)).run()).toMatchObject({
      status: 'stopped',
      stopReason: 'schema_enforcement_failed',
    });
    expect(sent).toHaveLength(3);
  });
});

it('Vertex runs a conversation', async () => {
  const { sent, fetch } = playing(eventResponse(sse(CALL)), eventResponse(sse(DONE)));
  const { run, shop } = shopRunner(vertex(fetch));
  expect((await run()).text).toBe('Done.');
  expect(shop.refunds).toEqual(['A']);
  expect(sent[1]!.url).toMatch(/projects\/shop\/.*claude-opus-5-6:streamRawPredict$/);
  expect(sent[1]!.headers.get('authorization')).toBe('Bearer dummy');
});

it('Foundry runs a conversation on a thread', async () => {
  const { sent, fetch } = playing(eventResponse(sse(CALL)), eventResponse(sse(DONE)));
  const client = new AnthropicFoundry({
    baseURL: 'http://foundry.invalid/anthropic/',
    resource: '',
    apiKey: 'dummy',
    maxRetries: 0,
    fetch,
  });
  expect((await shopRunner(client, { threads: true }).run()).text).toBe('Done.');
  expect(sent[1]!.headers.get('x-api-key')).toBe('dummy');
  expect(sent[1]!.body.thread).toEqual({ type: 'continue', previous_message_id: 'msg_1' });
});

it.each([bedrock, vertex])('threads are refused at start-up on a client that lacks them', (clientOf) => {
  expect(() => shopRunner(clientOf(playing().fetch), { threads: true })).toThrow(/no threads/);
});
