import { LodeError, messageOf } from '../core/errors.ts';
import { lodeHome } from '../core/host/home.ts';
import type { DatasetKey } from '../store/catalog.ts';
import { sourceKey } from '../workspace/scope/scope.ts';
import { FolderWatcher } from './folder-watcher.ts';
import type { Monitors } from './freshness.ts';
import type { IndexJob } from './index-run.ts';

/** The datasets that this service keeps current. */
export class Watches {
  /** What a dataset records as its `watchedBy`. Several homes may share a database, and only one should watch. */
  readonly home = sourceKey(lodeHome());
  /** By scope. */
  private readonly watches = new Map<string, Watch>();
  private isClosed = false;

  /** `update` runs a job, or gives false if the dataset is no longer this home's to watch. */
  constructor(
    private readonly monitors: Monitors,
    private readonly update: (dataset: DatasetKey, job: IndexJob) => Promise<boolean>,
    private readonly log: (message: string) => void,
  ) {}

  get size(): number {
    return this.watches.size;
  }

  /** Watches until `release`, as the dataset's `watchedBy` asks. */
  start(dataset: DatasetKey, root: string): void {
    const watch = this.open(dataset, root);
    if (watch) watch.isStored = true;
  }

  /** Undoes `start`. Clients that hold the watch keep it. */
  release(dataset: DatasetKey): void {
    const watch = this.watches.get(dataset.scope);
    if (watch?.holds.size) watch.isStored = false;
    else this.stop(dataset);
  }

  /** Watches for a client, and stores nothing. It gives the function that lets go. `onEnd` tells that the watch ended first. */
  hold(dataset: DatasetKey, root: string, onEnd: () => void): () => void {
    const watch = this.open(dataset, root);
    if (watch) watch.holds.add(onEnd);
    else onEnd();
    return () => {
      if (watch?.holds.delete(onEnd) && watch.holds.size === 0 && !watch.isStored) this.stop(dataset);
    };
  }

  holdsOn({ scope }: DatasetKey): number {
    return this.watches.get(scope)?.holds.size ?? 0;
  }

  /** Ends the watch, whoever wants it. */
  stop({ scope }: DatasetKey): void {
    const watch = this.watches.get(scope);
    this.watches.delete(scope);
    if (watch) void end(watch);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.watches.values()].map(end));
  }

  private open(dataset: DatasetKey, root: string): Watch | undefined {
    if (this.isClosed) return undefined;
    const present = this.watches.get(dataset.scope);
    if (present?.watcher.root === root) return present;
    this.stop(dataset);
    const monitor = this.monitors.of(root);
    const job: IndexJob = {
      root,
      sourceKey: sourceKey(root),
      watchedBy: this.home,
      source: { monitor },
      origin: 'watch',
      mayDefer: true,
    };
    const update = async (): Promise<void> => {
      if (!(await this.update(dataset, job))) giveUp();
    };
    let lastFailure = '';
    const watcher = new FolderWatcher(root, monitor, update, (error) => {
      if (error instanceof LodeError && error.code === 'NOT_INDEXED') giveUp();
      else if (messageOf(error) !== lastFailure) this.log(`Watching ${root}: ${messageOf(error)}`);
      lastFailure = messageOf(error);
    });
    const watch: Watch = { watcher, isStored: false, holds: new Set() };
    // A watch that has been started again since is another one.
    const giveUp = (): void => void (this.watches.get(dataset.scope) === watch && this.stop(dataset));
    this.watches.set(dataset.scope, watch);
    return watch;
  }
}

interface Watch {
  watcher: FolderWatcher;
  /** Whether it goes on without clients. */
  isStored: boolean;
  /** For each client, how to tell it of the end. */
  holds: Set<() => void>;
}

function end({ watcher, holds }: Watch): Promise<void> {
  for (const onEnd of holds) if (holds.delete(onEnd)) onEnd();
  return watcher.close();
}
