import PQueue from 'p-queue';
import { slices } from '../core/collections.ts';
import type { FileGraph } from '../core/graph/model.ts';
import type { SnapshotWriter } from '../store/snapshot-writer.ts';

/** Neighbouring files go in one statement, so that most edges find both ends in it. */
const BATCH_NODES = 5000;
/** A first snapshot sets its Calls and Values aside, so a batch of it is far less work than its nodes suggest. */
const FIRST_BATCH_NODES = 15_000;
const REMOVALS_PER_BATCH = 50;
/** Commits take turns at the lease and are half of a batch's time, so a third would only wait. */
const CONCURRENT_BATCHES = 2;

/** Queues changed files for a writer in batches, which load while extraction goes on. */
export class BatchLoader {
  private readonly queue = new PQueue({ concurrency: CONCURRENT_BATCHES });
  private batch: FileGraph[] = [];
  private nodes = 0;
  private hasStarted = false;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly writer: SnapshotWriter,
    private readonly isFirst: boolean,
    private readonly onLoaded: (files: number) => void,
  ) {}

  /** Resolves when there is room for more, and rejects once a batch has failed. */
  async add(file: FileGraph): Promise<void> {
    // A full batch waits for the next file, so that an edit of one large file is still a single transaction.
    if (this.nodes >= (this.isFirst && this.hasStarted ? FIRST_BATCH_NODES : BATCH_NODES)) await this.flush();
    this.batch.push(file);
    this.nodes += file.nodes.length;
  }

  /** Loads what is left, ends the files that are gone, and waits for all of it. */
  async finish(removed: readonly string[]): Promise<void> {
    if (!this.hasStarted && removed.length <= REMOVALS_PER_BATCH) return this.writer.stage(this.takeBatch(), removed);
    await this.flush();
    for (const files of slices(removed, REMOVALS_PER_BATCH)) await this.enqueue([], files);
    await this.queue.onIdle();
    if (this.failure) throw this.failure.error;
  }

  /** Drops what has not started, and waits for what has. */
  async stop(): Promise<void> {
    this.queue.clear();
    await this.queue.onIdle();
  }

  private flush(): Promise<void> {
    this.hasStarted = true;
    return this.enqueue(this.takeBatch(), []);
  }

  private takeBatch(): FileGraph[] {
    const graphs = this.batch;
    [this.batch, this.nodes] = [[], 0];
    return graphs;
  }

  private async enqueue(graphs: FileGraph[], removed: string[]): Promise<void> {
    const files = graphs.length;
    const write = await this.writer.prepare(graphs, removed);
    await this.queue.onSizeLessThan(1);
    if (this.failure) throw this.failure.error;
    // The failure is noted inside the task, so that it is known by the time that the queue is idle.
    void this.queue.add(() =>
      write().then(
        () => this.onLoaded(files),
        (error) => {
          this.failure ??= { error };
        },
      ),
    );
  }
}
