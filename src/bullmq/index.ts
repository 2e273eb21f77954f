export type { QueueWorkerOptions, RunQueueOptions } from './queue-options';
export { startQueueWorker } from './queue-worker';
export { connectQueue } from './run-queue';
