import { availableParallelism } from 'node:os';
import { Entrant } from './entrant.mjs';

const PLAN = { warmUpMs: 8000, rounds: 9, roundMs: 300, together: false };

/**
 * Gives `{ entrant: { figure: [one sample a round] } }`. Entrants take turns, each round starting with a later one,
 * so that whatever else the machine does falls on all of them. `together` is for figures that need no CPU to themselves.
 */
export async function measureRow(row, { effort, servers }) {
  const { warmUpMs, rounds, roundMs, together } = { ...PLAN, ...row.plan };
  const entrants = Object.keys(row.entrants).map((label) => new Entrant(label));
  const samples = Object.fromEntries(entrants.map(({ label }) => [label, {}]));
  try {
    await each(entrants, availableParallelism(), async (entrant) => {
      await entrant.ask('prepare', {
        trial: row.trial,
        ...servers,
        ...row.params,
        ...row.entrants[entrant.label],
      });
      if (warmUpMs > 0) await entrant.ask('warmUp', warmUpMs * effort);
    });
    for (let round = 0; round < rounds; round++) {
      const order = entrants.map((_, index) => entrants[(index + round) % entrants.length]);
      await each(order, together ? order.length : 1, async (entrant) => {
        for (const [figure, value] of Object.entries(await entrant.ask('round', roundMs * effort))) {
          (samples[entrant.label][figure] ??= []).push(Number(value.toPrecision(5)));
        }
      });
    }
  } finally {
    await Promise.all(entrants.map((entrant) => entrant.close()));
  }
  return samples;
}

async function each(items, atOnce, work) {
  const queue = items.values();
  await Promise.all(
    Array.from({ length: atOnce }, async () => {
      for (const item of queue) await work(item);
    }),
  );
}
