import type { ServerResponse } from 'node:http';
import { LodeError } from '../../core/errors.ts';

/** Tells when a service has been of no use for so long that it should stop. */
export class Idleness {
  private openRequests = 0;
  private since = performance.now();
  private readonly limitMs: number;

  constructor({ LODE_IDLE_STOP: value }: NodeJS.ProcessEnv) {
    this.limitMs = value === 'off' ? Infinity : 1000 * Number(value || 3600);
    if (!(this.limitMs > 0))
      throw new LodeError('BAD_INPUT', `LODE_IDLE_STOP must be a number of seconds, or off, and not "${value}".`);
  }

  /** A request counts for as long as it is open, as a subscription is. */
  noteRequest(response: ServerResponse): void {
    this.openRequests++;
    response.on('close', () => {
      this.openRequests--;
      this.since = performance.now();
    });
  }

  /** To be asked every few seconds. */
  isOver(hasWork: boolean): boolean {
    if (hasWork || this.openRequests > 0) this.since = performance.now();
    return performance.now() - this.since >= this.limitMs;
  }
}
