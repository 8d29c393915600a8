import PQueue from 'p-queue';
import type { ExtractedFile } from '../extract/thread.ts';
import type { FileGraph } from '../graph/model.ts';
import type { Draft } from '../store/draft.ts';

/** Neighbouring files go in one statement, so that most edges find both ends in it. */
const BATCH_NODES = 5000;
const REMOVALS_PER_BATCH = 50;

/** Queues changed files for a draft in batches, which load while extraction goes on. */
export class Loader {
  private readonly queue = new PQueue({ concurrency: 1 });
  private batch: ExtractedFile[] = [];
  private nodes = 0;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly draft: Draft,
    private readonly onLoaded: (files: number) => void,
  ) {}

  /** Resolves when there is room for more, and rejects once a batch has failed. */
  async add(file: ExtractedFile): Promise<void> {
    this.batch.push(file);
    this.nodes += file.nodes;
    if (this.nodes >= BATCH_NODES) this.flush();
    await this.queue.onSizeLessThan(2);
    if (this.failure) throw this.failure.error;
  }

  /** Loads what is left, ends the files that are gone, and waits for all of it. */
  async finish(removed: readonly string[]): Promise<void> {
    this.flush();
    for (let at = 0; at < removed.length; at += REMOVALS_PER_BATCH)
      this.enqueue(() => this.draft.write([], removed.slice(at, at + REMOVALS_PER_BATCH)));
    await this.queue.onIdle();
    if (this.failure) throw this.failure.error;
  }

  /** Drops what has not started, and waits for what has. */
  async stop(): Promise<void> {
    this.queue.clear();
    await this.queue.onIdle();
  }

  private flush(): void {
    const files = this.batch;
    [this.batch, this.nodes] = [[], 0];
    if (files.length === 0) return;
    this.enqueue(async () => {
      await this.draft.write(files.map(({ json }) => JSON.parse(json as string) as FileGraph));
      this.onLoaded(files.length);
    });
  }

  private enqueue(write: () => Promise<void>): void {
    void this.queue.add(async () => {
      if (this.failure) return;
      await write().catch((error) => {
        this.failure = { error };
      });
    });
  }
}
