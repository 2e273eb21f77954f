// One process of the refund service. It answers calls from its parent, and can be told to die or freeze at a point.
const { setTimeout } = require('node:timers/promises');
const { openStore, refundRunner } = require('./refund-app.cjs');

const { database, skewMs = 0, ...options } = JSON.parse(process.argv[2]);
const realNow = Date.now;
Date.now = () => realNow() + skewMs;

const reached = [];
let trap;

async function reach(point) {
  reached.push(point);
  if (!trap || !(trap.at === reached.length || trap.at === point)) return;
  const { signal, waitMs, error } = trap;
  trap = undefined;
  await new Promise((resolve) => process.send({ trapped: point }, resolve));
  if (error) throw new Error(error);
  if (signal) process.kill(process.pid, signal);
  else await setTimeout(waitMs);
}

const { store } = openStore(database);
const append = store.append.bind(store);
store.append = async (runId, version, events, projection) => {
  const types = events.map(({ type }) => type).join();
  await reach(`before ${types}`);
  const appended = await append(runId, version, events, projection);
  await reach(`after ${types}`);
  return appended;
};

// Failures are what these processes are for; the tests judge by what is stored.
const log = () => {};
const build = (change) =>
  refundRunner({ ...options, ...change, store, reach, logger: { warn: log, error: log } });
let runner = build();

const controls = {
  setTrap: (next) => void (trap = next),
  deploy: (deploy) => void (runner = build({ deploy })),
  reached: () => reached,
  startWorker: (settings) => void runner.startWorker(settings),
  startQueueWorker: (settings) => void require('toolgate/bullmq').startQueueWorker(runner, settings),
};

async function serve({ id, method, args }) {
  try {
    const owner = [controls, runner, runner.admin].find((candidate) => method in candidate);
    process.send({ id, result: await owner[method](...args) });
  } catch (error) {
    process.send({ id, error: { name: error.name, message: error.message } });
  }
}

process.on('message', (call) => void serve(call));
process.on('disconnect', () => process.exit());
