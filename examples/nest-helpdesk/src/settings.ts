import { join } from 'node:path';
import { parseArgs } from 'node:util';

/** What the command line asks for. */
export class Settings {
  readonly live: boolean;
  readonly port: number;
  /** A SQLite file or a Postgres URL. */
  readonly database: string;

  constructor(args: string[]) {
    const { values } = parseArgs({
      args,
      options: {
        live: { type: 'boolean', default: false },
        port: { type: 'string', default: '3000' },
        database: { type: 'string', default: join(__dirname, '../helpdesk.db') },
      },
    });
    this.live = values.live;
    this.port = Number(values.port);
    this.database = values.database;
    if (!/^\d+$/.test(values.port) || this.port > 65535)
      throw new Error('--port takes a number up to 65535.');
    if (this.live && !process.env.ANTHROPIC_API_KEY)
      throw new Error('--live needs ANTHROPIC_API_KEY to be set.');
  }
}
