import type { ServerResponse } from 'node:http';

/** Tells when a service has been of no use for so long that it should stop. */
export class Idleness {
  private openRequests = 0;
  private since = performance.now();

  constructor(private readonly limitSeconds: number) {}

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
    return performance.now() - this.since >= this.limitSeconds * 1000;
  }
}
