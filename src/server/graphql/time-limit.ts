import os from 'node:os';
import { LodeError } from '../../core/errors.ts';
import { tooSlow } from '../../store/store.ts';
import type { Services } from '../services.ts';

const CHECK_MS = 250;
/** In work that has no limit as a whole, such as a mutation, each read has that of any transaction. */
const LONG_READ_MS = 600_000;
/** One query cannot keep more threads than this at work for each core. */
const OWN_LOAD = 2;
const MANY_QUERIES = 5;

/** The queries of this process that are using up their time. */
const running = new Set<TimeLimit>();
let cores: number | undefined;

/** The time that an operation has. If that runs out, it tells whether the query was too large or others took the time. */
export class TimeLimit {
  private end: number;
  private isLifted = false;
  private pauses = 0;
  private checks = 0;
  /** What held the query up, at each check at which something did. */
  private readonly rivals: string[] = [];

  constructor(private readonly services: Pick<Services, 'limits' | 'store' | 'ingester'>) {
    this.end = Date.now() + services.limits.timeMs;
  }

  get deadline(): number {
    return this.isLifted || this.pauses > 0 ? Date.now() + LONG_READ_MS : this.end;
  }

  /** For a mutation, which must not fail for lack of time once it has done its work. */
  lift(): void {
    this.isLifted = true;
  }

  /** Stops the clock for work that has no limit, and starts it anew after that. */
  async without<Result>(work: Promise<Result>): Promise<Result> {
    this.pauses++;
    try {
      return await work;
    } finally {
      this.pauses--;
      this.end = Date.now() + this.services.limits.timeMs;
    }
  }

  /** Gives what `work` does, or fails at the deadline. Reads check that too, but one that is under way may never return. */
  enforce<Result>(work: Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout;
    let release: () => void;
    return new Promise<Result>((resolve, reject) => {
      release = this.services.store.liveness.watch(reject);
      timer = setInterval(() => this.isUp() && reject(this.failure()), CHECK_MS);
      work.then(resolve, reject);
    }).finally(() => {
      running.delete(this);
      clearInterval(timer);
      release();
    });
  }

  /** Why the time ran out. */
  failure(): LodeError {
    const { store, limits } = this.services;
    if (store.liveness.isSilent) return store.noAnswer();
    if (this.rivals.length <= this.checks / 2) return tooSlow();
    return new LodeError(
      'BUSY',
      `The service is busy, as ${this.rivals.at(-1)}, so the query did not finish in ${limits.timeMs / 1000} s. Try again later.`,
    );
  }

  private isUp(): boolean {
    if (this.pauses > 0) {
      running.delete(this);
      return false;
    }
    if (Date.now() > this.end) return true;
    running.add(this);
    this.checks++;
    const rival = this.rival();
    if (rival) this.rivals.push(rival);
    return false;
  }

  private rival(): string | undefined {
    // The load is that of the whole machine, also in a container that may use only some of its cores.
    cores ??= os.cpus().length || os.availableParallelism();
    if (running.size >= MANY_QUERIES) return `it has ${running.size - 1} other slow queries`;
    if (this.services.ingester.running.size > 0) return 'it is indexing';
    return (os.loadavg()[0] ?? 0) > OWN_LOAD * cores ? 'its machine is overloaded' : undefined;
  }
}
