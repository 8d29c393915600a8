import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../core/errors.ts';
import { retryAfterMs } from '../../core/host/network.ts';

/** The pauses where an endpoint names none. Together they outlast a limit by the minute. */
const PAUSES_MS = [1000, 2000, 4000, 8000, 16_000, 32_000];

/** By address, the time before which it wants no request. That outlives a model, which is opened anew after a failure. */
const notBefore = new Map<string, number>();

export interface Answer {
  status: number;
  retryAfter: string | null;
  body: string;
}

/**
 * Sends a request when the endpoint's rate limit allows, and again while it is told to wait. If one wait would be over
 * `patienceMs`, it gives the status 429 without asking.
 */
export async function withinRateLimit(
  address: string,
  patienceMs: number,
  signal: AbortSignal,
  send: () => Promise<Answer>,
): Promise<Answer> {
  for (let tries = 0; ; tries++) {
    const waitMs = (notBefore.get(address) ?? 0) - Date.now();
    if (waitMs > patienceMs) return { status: 429, retryAfter: null, body: '' };
    if (waitMs > 0) await sleep(waitMs, undefined, { signal });
    const answer = await send();
    if (!asksToWait(answer)) return answer;
    const pauseMs = retryAfterMs(answer.retryAfter) ?? PAUSES_MS[tries] ?? 0;
    notBefore.set(address, Math.max(notBefore.get(address) ?? 0, Date.now() + pauseMs));
    if (tries === PAUSES_MS.length) return answer;
  }
}

function asksToWait({ status, retryAfter, body }: Answer): boolean {
  if (retryAfter !== null) return status === 429 || status === 503;
  // OpenAI gives this status for an empty account too, which no wait mends.
  return status === 429 && attempt(() => JSON.parse(body).error.code) !== 'insufficient_quota';
}
