import { LodeError, messageOf } from '../../../core/errors.ts';
import type { DatasetKey } from '../../../store/catalog.ts';

const FIRST_RETRY_MS = 30_000;
const LAST_RETRY_MS = 1_800_000;

/** One dataset's share of some background work. */
export interface Job {
  dataset: DatasetKey;
  /** Whether it has been asked for again since its work last started. The work may then return early. */
  isOutdated: boolean;
  /** How many passages it has left, once that is known. */
  left?: number;
  /** Whether that number has fallen. A failure after progress gets the shortest pause again. */
  hasAdvanced?: boolean;
  /** Resolves when the dataset has caught up, or else with what stopped it. */
  done: Promise<string | undefined>;
}

/** Runs one kind of work for each dataset that asks, never twice at once, and again later if it fails. */
export class WorkQueue {
  /** By scope. */
  readonly jobs = new Map<string, Job>();
  private readonly retries = new Map<string, { timer: NodeJS.Timeout; afterMs: number }>();

  constructor(
    private readonly work: (job: Job) => Promise<void>,
    private readonly signal: AbortSignal,
    private readonly log: (message: string) => void,
  ) {}

  /** The job covers all that the dataset has published by now. */
  add(dataset: DatasetKey): Job['done'] {
    const running = this.jobs.get(dataset.scope);
    if (running) return Object.assign(running, { dataset, isOutdated: true }).done;
    const job = { dataset, isOutdated: true } as Job;
    this.jobs.set(dataset.scope, job);
    job.done = this.run(job);
    return job.done;
  }

  /** After the signal has fired. */
  async close(): Promise<void> {
    await Promise.all([...this.jobs.values()].map(({ done }) => done));
    for (const { timer } of this.retries.values()) clearTimeout(timer);
  }

  private async run(job: Job): Job['done'] {
    const { project, name, scope } = job.dataset;
    const retry = this.retries.get(scope);
    clearTimeout(retry?.timer);
    this.retries.delete(scope);
    try {
      while (job.isOutdated) {
        job.isOutdated = false;
        // A prune or a removal can take a node from under a read.
        await this.work(job).catch((error) => (error instanceof LodeError ? Promise.reject(error) : this.work(job)));
      }
      return undefined;
    } catch (error) {
      if (this.signal.aborted) return 'The service was stopped.';
      if (!(error instanceof LodeError))
        this.log(`${project}/${name} could not be finished in the background: ${(error as Error).stack}`);
      const afterMs = retry && !job.hasAdvanced ? Math.min(2 * retry.afterMs, LAST_RETRY_MS) : FIRST_RETRY_MS;
      this.retries.set(scope, { afterMs, timer: setTimeout(() => this.add(job.dataset), afterMs).unref() });
      return messageOf(error);
    } finally {
      this.jobs.delete(scope);
    }
  }
}
