// One entrant's own process. A trial's `prepare(params)` gives `round(ms)`, and may give `warmUp(ms)` and `close()`.
let trial;

const commands = {
  async prepare({ trial: name, ...params }) {
    trial = await (await import(`../trials/${name}.mjs`)).prepare(params);
  },
  warmUp: (ms) => (trial.warmUp ?? trial.round)(ms),
  round: (ms) => trial.round(ms),
};

process.on('message', ([command, argument]) => {
  Promise.resolve(commands[command](argument)).then(
    (figures) => process.send(figures ?? {}),
    (error) => {
      console.error(error);
      process.exitCode = 1;
      process.disconnect();
    },
  );
});

process.on('disconnect', () => void Promise.resolve(trial?.close?.()).finally(() => process.exit()));
