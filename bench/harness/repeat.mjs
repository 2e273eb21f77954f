/** Does `once` for at least `ms`, and gives its mean cost. CPU is user plus system time, of all the process's threads. */
export async function repeat(once, ms) {
  const cpuBefore = process.cpuUsage();
  const started = performance.now();
  let count = 0;
  do {
    await once();
    count++;
  } while (performance.now() - started < ms);
  const wallMs = (performance.now() - started) / count;
  const { user, system } = process.cpuUsage(cpuBefore);
  return { cpuMs: (user + system) / 1000 / count, wallMs };
}
