import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { describeRedis, redisUrl } from '../support/servers';
import { redisLink } from './redis-link';

describeRedis('a queue worker that is stopped lets its process end', () => {
  test.each(['is up', 'was never up', 'has gone away'])('when Redis %s', async (state) => {
    const link = await redisLink();
    const prefix = `test-${randomUUID()}`;
    if (state === 'was never up') link.cut();
    const child = fork(require.resolve('./stop-and-exit.cjs'), [
      JSON.stringify({ connection: link.connection, prefix }),
    ]);
    try {
      const exited = once(child, 'exit');
      await once(child, 'message');
      await setTimeout(500);
      if (state === 'has gone away') link.cut();
      await setTimeout(100);
      child.send('stop');
      const patience = setTimeout(15_000, 'still running', { ref: false });
      expect(await Promise.race([once(child, 'message'), patience])).toContain('stopped');
      expect(await Promise.race([exited, patience])).toEqual([0, null]);
    } finally {
      child.kill('SIGKILL');
      link.close();
      const jobs = new Queue('toolgate-refunds', { connection: { url: redisUrl }, prefix });
      await jobs.obliterate({ force: true });
      await jobs.close();
    }
  });
});
