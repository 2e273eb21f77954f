import { join } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE =
  'Usage: npm run example -- [--approve | --reject] [--live] [--reset] [--data <folder>] ["question"]';

/** Throws the usage when the command line makes no sense. */
export function readSettings() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        approve: { type: 'boolean' },
        reject: { type: 'boolean' },
        live: { type: 'boolean' },
        reset: { type: 'boolean' },
        data: { type: 'string', default: join(__dirname, '..', 'data') },
      },
    });
    if (values.approve && values.reject) throw new Error('Choose one of --approve and --reject.');
    if (values.live && !process.env.ANTHROPIC_API_KEY)
      throw new Error('--live needs your key in ANTHROPIC_API_KEY.');
    return { ...values, question: positionals.join(' ').trim() };
  } catch (error) {
    throw new Error(`${(error as Error).message}\n${USAGE}`);
  }
}
