import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../../../core/timing.ts';

/** Queries and edits come in bursts, so the work waits this long after the last. */
const QUIET_MS = 300;
/** Queries that never pause slow the work down, but do not stop it. */
const MAX_PAUSE_MS = 1000;
const POLL_MS = 20;

/** Tells background work when it is in nobody's way. */
export class IdleGate {
  private busyAt = 0;
  private hurries = 0;

  constructor(
    private readonly isIndexing: () => boolean,
    private readonly signal: AbortSignal,
  ) {}

  noteActivity(): void {
    this.busyAt = Date.now();
  }

  /** Resolves when no ingest runs and queries have paused, or when a search is waiting for the work. */
  async wait(): Promise<void> {
    const { signal } = this;
    signal.throwIfAborted();
    for (let since = Date.now(); this.hurries === 0; await sleep(POLL_MS, undefined, { signal })) {
      const now = Date.now();
      if (this.isIndexing()) since = this.busyAt = now;
      else if (now - this.busyAt >= QUIET_MS || now - since >= MAX_PAUSE_MS) return;
    }
  }

  /** Lets the work go on unchecked until it is `done` or the time is up. */
  hurry<T>(done: Promise<T>, ms: number): Promise<T | undefined> {
    this.hurries++;
    return within(ms, done).finally(() => this.hurries--);
  }
}
