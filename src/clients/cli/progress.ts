import type { Api, RequestScope } from '../shared/api.ts';
import { workOn } from '../shared/work.ts';
import { progress } from './output.ts';

const POLL_MS = 250;
const LOG_POLL_MS = 1000;
const SLOW_MS = 3000;

/** Waits for work that tells nothing of its progress, and says what it is once it has taken long. */
export function sayingIfSlow<T>(step: string, work: Promise<T>): Promise<T> {
  const timer = setTimeout(() => progress.step(step), SLOW_MS);
  return work.finally(() => {
    clearTimeout(timer);
    progress.clear();
  });
}

/** Waits for a request that may index a dataset, and meanwhile shows how far that is. A log gets only the indexers' steps. */
export async function showingProgress<T>(api: Api, target: RequestScope, send: () => Promise<T>): Promise<T> {
  const { isTTY } = process.stderr;
  let isWaiting = true;
  // A busy service would collect a request for each tick, and a token may have only so many open.
  let isAsking = false;
  const timer = setInterval(
    async () => {
      if (isAsking) return;
      isAsking = true;
      const work = await workOn(api, target, { stepsOnly: !isTTY });
      isAsking = false;
      if (isWaiting && work) progress.step(work);
    },
    isTTY ? POLL_MS : LOG_POLL_MS,
  );
  try {
    return await send();
  } finally {
    isWaiting = false;
    clearInterval(timer);
    progress.clear();
  }
}
