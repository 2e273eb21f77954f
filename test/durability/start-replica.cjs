const { fork } = require('node:child_process');
const { existsSync, readFileSync } = require('node:fs');

/** Starts replica.cjs. `call` reaches its runner, and rejects with `ReplicaGone` if the process ends first. */
function startReplica(options) {
  const child = fork(require.resolve('./replica.cjs'), [JSON.stringify(options)], { execArgv: [] });
  const waiting = new Map();
  let lastId = 0;
  let onTrapped;
  const gone = () => Object.assign(new Error('The replica has ended.'), { name: 'ReplicaGone' });

  child.on('message', ({ id, result, error, trapped }) => {
    if (trapped) return onTrapped?.(trapped);
    if (error) waiting.get(id)?.reject(Object.assign(new Error(), error));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  const ended = new Promise((resolve) => {
    child.on('close', (code, signal) => {
      for (const { reject } of waiting.values()) reject(gone());
      resolve(signal ?? code);
    });
  });

  const call = (method, ...args) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      child.send({ id: lastId, method, args }, (error) => error && reject(gone()));
    });

  return {
    call,
    ended,
    /** Resolves once it is set; `sprung` then gives the name of the point when the replica gets there. */
    async trap(trap) {
      const sprung = new Promise((resolve) => (onTrapped = resolve));
      await call('setTrap', trap);
      return { sprung };
    },
    wake: () => child.kill('SIGCONT'),
    kill() {
      child.kill('SIGKILL');
      return ended;
    },
  };
}

function readLines(file) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

module.exports = { readLines, startReplica };
