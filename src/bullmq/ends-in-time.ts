import { TIMED_OUT, within } from '../gate/deadline';

const GRACE_MS = 1000;

/** Gives a step of stopping its chance. While Redis is away, BullMQ's calls neither resolve nor reject. */
export async function endsInTime(work: Promise<unknown> | undefined): Promise<boolean> {
  return (await within(GRACE_MS, Promise.allSettled([work]))) !== TIMED_OUT;
}
