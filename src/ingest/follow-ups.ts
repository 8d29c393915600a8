import { messageOf } from '../core/errors.ts';
import { extractInThread } from '../extract/thread.ts';
import type { DatasetKey } from '../store/catalog.ts';
import { changedFiles } from '../workspace/files/changes.ts';
import type { Monitors } from './freshness.ts';
import type { IndexJob } from './index-run.ts';

/**
 * Runs the indexers that a snapshot has put off, and then has the next one made. They run under no lease, so that a save
 * in the meantime shows at once too.
 */
export class FollowUps {
  /** By scope. */
  private readonly running = new Map<string, { stopping: AbortController; end: Promise<unknown> }>();
  private isClosed = false;

  constructor(
    private readonly monitors: Monitors,
    private readonly index: (dataset: DatasetKey, job: IndexJob) => Promise<void>,
    private readonly log: (message: string) => void,
  ) {}

  /** One that is under way looks at the folder again when it ends. */
  start(dataset: DatasetKey, { root, sourceKey }: Pick<IndexJob, 'root' | 'sourceKey'>): void {
    if (this.isClosed || this.running.has(dataset.scope)) return;
    const stopping = new AbortController();
    const { signal } = stopping;
    const monitor = this.monitors.of(root);
    const runIndexers = async (): Promise<boolean> => {
      const { tree, inputs } = await monitor.readSettled();
      await extractInThread({ indexersOf: tree }, new Map(), async () => {}, { signal });
      return changedFiles(inputs, (await monitor.readSettled()).inputs).length > 0;
    };
    const end = runIndexers()
      .finally(() => this.running.delete(dataset.scope))
      .then((mayDefer) => {
        signal.throwIfAborted();
        return this.index(dataset, {
          root,
          sourceKey,
          watchedBy: null,
          source: { monitor },
          origin: 'watch',
          mayDefer,
        });
      })
      .catch(
        (error) =>
          signal.aborted || this.isClosed || this.log(`Indexing ${root} in the background: ${messageOf(error)}`),
      );
    this.running.set(dataset.scope, { stopping, end });
  }

  async stop({ scope }: Pick<DatasetKey, 'scope'>): Promise<void> {
    const { stopping, end } = this.running.get(scope) ?? {};
    stopping?.abort();
    await end;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.running.keys()].map((scope) => this.stop({ scope })));
  }
}
