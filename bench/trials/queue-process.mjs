import { setTimeout as sleep } from 'node:timers/promises';
import { postgresStore, Verdict } from 'toolgate';
import { startQueueWorker } from 'toolgate/bullmq';
import { runnerOf } from '../runners/toolgate.mjs';
import { poolIn } from '../work/scratch-postgres.mjs';
import { stage } from '../work/stage.mjs';

const { postgres, schema, where, replyMs, ...params } = JSON.parse(process.argv[2]);
const { settings } = stage(params, {
  onCall: () => void process.send('write'),
  waitFor(turn, { type }) {
    if (turn === 1 && type === 'message_stop') process.send('answer');
    return type === 'message_start' && sleep(replyMs);
  },
});
const store = postgresStore(poolIn(postgres, schema));
const worker = startQueueWorker(
  runnerOf(settings, { name: 'bench', store, policy: () => Verdict.allow() }),
  where,
);

process.on('disconnect', () => void worker.stop().then(() => process.exit()));
process.send('ready');
