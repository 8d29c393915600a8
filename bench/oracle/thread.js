import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Runs a job of `worker.js` on a thread that then ends, so that no timing shares a heap with the compiler. */
export async function askOracle(job, root, input) {
  const worker = new Worker(new URL('./worker.js', import.meta.url), {
    workerData: { job, root, input },
    resourceLimits: { maxOldGenerationSizeMb: 6144, stackSizeMb: 16 },
  });
  const [answer] = await once(worker, 'message');
  await worker.terminate();
  return answer;
}
