import { setTimeout as sleep } from 'node:timers/promises';

/** What is still reachable, on the heap and off it. The pauses let finalizers run. */
export async function heldBytes() {
  for (let pass = 0; pass < 3; pass++) {
    await sleep(20);
    globalThis.gc();
  }
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
