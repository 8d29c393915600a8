/** The seconds of silence after which the other side is asked whether it is there. */
const PROBE_AFTER = 2;
/** The seconds that a wait gets if the last ones have only just been given up. */
const SECOND_CHANCE = 3;
const DOWN_FOR_MS = 10_000;

/**
 * Ends the waits for another process once that has fallen silent. Work there may take any time, for as long as the process
 * answers a probe. Seconds are counted as a timer's ticks, so those in which this process slept or was blocked do not count.
 */
export class Liveness {
  private readonly waits = new Set<(error: Error) => void>();
  private silentSeconds = 0;
  private gaveUpAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private probing: AbortController | undefined;

  constructor(
    private readonly limitSeconds: number,
    private readonly probe: (signal: AbortSignal) => Promise<unknown>,
    private readonly failure: () => Error,
  ) {}

  /** Whether a probe has gone unanswered for some seconds. */
  get isSilent(): boolean {
    return this.silentSeconds >= PROBE_AFTER + SECOND_CHANCE;
  }

  /** Waits for work that the other side must answer. Its signal fires if the wait is given up. */
  guard<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const abandon = new AbortController();
    return new Promise<T>((resolve, reject) => {
      const answer = work(abandon.signal);
      const release = this.watch((error) => {
        reject(error);
        abandon.abort(error);
      });
      answer.then((result) => {
        this.noteAnswer();
        release();
        resolve(result);
      }, release);
      answer.catch(reject);
    });
  }

  /** Calls `end` if the other side falls silent before the returned function is called. */
  watch(end: (error: Error) => void): () => void {
    if (this.waits.size === 0) {
      // What tidies up after a failure must not wait as long again.
      const isDown = performance.now() - this.gaveUpAt < DOWN_FOR_MS;
      this.silentSeconds = isDown ? this.limitSeconds - SECOND_CHANCE : 0;
      this.timer = setInterval(() => this.tick(), 1000).unref();
    }
    this.waits.add(end);
    return () => {
      if (this.waits.delete(end) && this.waits.size === 0) this.rest();
    };
  }

  private tick(): void {
    if (++this.silentSeconds >= this.limitSeconds) {
      const waits = [...this.waits];
      this.gaveUpAt = performance.now();
      this.waits.clear();
      this.rest();
      for (const end of waits) end(this.failure());
    } else if (this.silentSeconds >= PROBE_AFTER && !this.probing) {
      const probing = new AbortController();
      this.probing = probing;
      void this.probe(probing.signal)
        .then(
          () => this.noteAnswer(),
          () => {},
        )
        .then(() => {
          if (this.probing === probing) this.probing = undefined;
        });
    }
  }

  private noteAnswer(): void {
    this.silentSeconds = 0;
    this.gaveUpAt = -Infinity;
  }

  private rest(): void {
    clearInterval(this.timer);
    this.probing?.abort();
    this.probing = undefined;
  }
}
