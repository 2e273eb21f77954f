import { figure } from '../report/numbers.mjs';

/** "Flat" and "linear" allow this much more for each unit of work at ten times the size. */
const FLAT = 1.25;

/**
 * A goal is judged on medians: `median(row, label, figure)`. `judge` gives toolgate's figure, what it is held
 * against, their ratio and whether that is enough.
 */
export function timesLess({ work, times, row, ours, peers, of = 'cpuMs', unit = 'ms' }) {
  return {
    work,
    goal: times === 1 ? 'no more' : `${times}× less`,
    judge(median) {
      const [label, theirs] = Object.keys(peers)
        .map((peer) => [peer, median(row, peer, of)])
        .reduce((best, next) => (next[1] < best[1] ? next : best));
      const own = median(row, ours, of);
      return {
        ours: `${figure(own)} ${unit}`,
        against: `${figure(theirs)} ${unit} (${label})`,
        result: theirs >= own ? `${(theirs / own).toFixed(2)}× less` : `${(own / theirs).toFixed(2)}× more`,
        met: theirs / own >= times,
      };
    },
  };
}

/** `costs(median)` gives the cost of one unit of work at the usual size and at the larger one. */
export function flat({ work, unit, costs }) {
  return {
    work,
    goal: `flat (≤ ${FLAT}×)`,
    judge(median) {
      const [usual, larger] = costs(median);
      return {
        ours: `${figure(larger)} ${unit}`,
        against: `${figure(usual)} ${unit} (usual size)`,
        result: `${(larger / usual).toFixed(2)}×`,
        met: larger / usual <= FLAT,
      };
    },
  };
}
