import { scriptedClaude } from 'toolgate/testing';
import { shopRunner } from './fixtures';

const logger = { warn() {}, error() {} };

describe('a refused first request', () => {
  it.each([
    'Too many strict tools (21).',
    'Schemas contains too many optional parameters (25).',
    'Schemas contains too many parameters with union types (17).',
    'Schema is too complex for compilation.',
    'The compiled grammar is too large.',
    'tools.0: Unsupported regex feature in pattern field',
  ])('is sent again with fewer strict tools after "%s"', async (message) => {
    const claude = scriptedClaude([{ error: { status: 400, message } }, 'Done.']);
    expect((await shopRunner(claude.client, { logger }).run()).text).toBe('Done.');
    const [before, after] = claude.requests.map(({ tools }) => tools!.filter(({ strict }) => strict).length);
    expect(after).toBeLessThan(before!);
  });

  it.each([
    [400, 'prompt is too long'],
    [500, 'The compiled grammar is too large.'],
  ])('fails the run after %i "%s"', async (status, message) => {
    const claude = scriptedClaude([{ error: { status, message } }]);
    await expect(shopRunner(claude.client, { logger }).run()).rejects.toMatchObject({ cause: { status } });
    claude.assertDone();
  });
});
