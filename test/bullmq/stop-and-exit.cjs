// Starts a queue worker, hands it a run and stops it when told. Nothing may then keep the process alive.
const { once } = require('node:events');
const { memoryStore } = require('toolgate');
const { startQueueWorker } = require('toolgate/bullmq');
const { refundRunner } = require('../durability/refund-app.cjs');

async function main() {
  const runner = refundRunner({ store: memoryStore() });
  const worker = startQueueWorker(runner, {
    ...JSON.parse(process.argv[2]),
    logger: { warn() {}, error() {} },
  });
  process.send('started');
  await once(process, 'message');
  await runner.run({ input: '[{"order":"a","amount":500}]', actor: { id: 'clerk' }, background: true });
  await worker.stop();
  process.send('stopped', () => process.disconnect());
}

void main();
