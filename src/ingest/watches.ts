import { LodeError, messageOf } from '../base/errors.ts';
import { lodeHome } from '../base/home.ts';
import { sourceKey } from '../scope/scope.ts';
import type { DatasetKey } from '../store/catalog.ts';
import type { Monitors } from './freshness.ts';
import type { Job } from './run.ts';
import { Watcher } from './watcher.ts';

/** The datasets that this service keeps current. */
export class Watches {
  /** What a dataset records as its `watchedBy`. Several homes may share a database, and only one should watch. */
  readonly home = sourceKey(lodeHome());
  /** By scope. */
  private readonly watchers = new Map<string, Watcher>();
  private isClosed = false;

  /** `update` runs a job, or gives false if the dataset is no longer this home's to watch. */
  constructor(
    private readonly monitors: Monitors,
    private readonly update: (dataset: DatasetKey, job: Job) => Promise<boolean>,
    private readonly log: (message: string) => void,
  ) {}

  start(dataset: DatasetKey, root: string): void {
    if (this.watchers.get(dataset.scope)?.root === root || this.isClosed) return;
    this.stop(dataset);
    const monitor = this.monitors.of(root);
    const job: Job = { root, sourceKey: sourceKey(root), watchedBy: this.home, source: { monitor }, origin: 'watch' };
    const update = async (): Promise<void> => {
      if (!(await this.update(dataset, job))) end();
    };
    let lastFailure = '';
    const watcher = new Watcher(root, monitor, update, (error) => {
      if (error instanceof LodeError && error.code === 'NOT_INDEXED') end();
      else if (messageOf(error) !== lastFailure) this.log(`Watching ${root}: ${messageOf(error)}`);
      lastFailure = messageOf(error);
    });
    // A watch that has been started again since is another one.
    const end = (): void => void (this.watchers.get(dataset.scope) === watcher && this.stop(dataset));
    this.watchers.set(dataset.scope, watcher);
  }

  stop({ scope }: DatasetKey): void {
    void this.watchers.get(scope)?.close();
    this.watchers.delete(scope);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.watchers.values()].map((watcher) => watcher.close()));
  }
}
