import type { ServerResponse } from 'node:http';

/** These answers start long before their work is done. */
const DOWNLOADS = /^\/(backup|export)\b/;

/** Tells how long a service has been of no use, and whether a stop would cut a request off. */
export class Idleness {
  private readonly open = new Set<ServerResponse>();
  private since = performance.now();

  /** A request counts for as long as it is open, as a subscription is. */
  noteRequest(response: ServerResponse): void {
    this.open.add(response);
    response.on('close', () => {
      this.open.delete(response);
      this.since = performance.now();
    });
  }

  /** A watch or a subscription does not count here, as its client takes it up again or expects a stop. */
  isAnswering(): boolean {
    return [...this.open].some(
      ({ headersSent, req: { url = '' } }) => DOWNLOADS.test(url) || !(headersSent || url.startsWith('/retire')),
    );
  }

  /** How long it has had no request and no work. To be asked every few seconds. */
  quietSeconds(hasWork: boolean): number {
    if (hasWork || this.open.size > 0) this.since = performance.now();
    return (performance.now() - this.since) / 1000;
  }
}
