import { existsSync } from 'node:fs';
import path from 'node:path';
import PQueue from 'p-queue';
import { LodeError, messageOf } from '../base/errors.ts';
import { lodeHome } from '../base/home.ts';
import { inMainCheckout, worktreeOf } from '../base/worktree.ts';
import type { IndexSource } from '../extract/index-file.ts';
import { type Claim, localDataset, sourceKey } from '../scope/scope.ts';
import { checkExpected, claimDataset, type DatasetKey, listDatasets } from '../store/catalog.ts';
import { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';
import { Checkers } from './checkers.ts';
import type { Monitors } from './freshness.ts';
import { commitsOf, commitsToCome, pastSources } from './history.ts';
import { type Job, type Outcome, type Progress, Run } from './run.ts';
import { Watcher } from './watcher.ts';

export type { Progress };

/** Each holds a compiler, which can take gigabytes. */
const CONCURRENT_RUNS = 2;

export interface IndexOptions {
  /** The snapshot that the caller takes for the newest, or 0 for none. */
  expect?: number | null;
  /** How many commits to index before the folder itself. */
  history?: number | null;
  /** Starts or stops watching. Without it, that stays as it is. */
  watch?: boolean | null;
}

export type Indexed = Outcome & { watching: boolean };

/** Turns folders and index files into snapshots, keeps watched folders current, and removes datasets. */
export class Indexer {
  readonly running = new Set<Progress>();
  private readonly queue = new PQueue({ concurrency: CONCURRENT_RUNS });
  private readonly closing = new AbortController();
  private readonly checkers = new Checkers();
  /** By scope. */
  private readonly watchers = new Map<string, Watcher>();
  private readonly home = sourceKey(lodeHome());

  constructor(
    private readonly store: Store,
    private readonly monitors: Monitors,
    private readonly log: (message: string) => void,
  ) {}

  /** Indexes the claim's folder, or else reads an index file into its dataset. */
  async index(claim: Claim, index?: IndexSource, { expect, history, watch }: IndexOptions = {}): Promise<Indexed> {
    const { root } = claim;
    if (index && (watch || typeof history === 'number'))
      throw new LodeError('BAD_INPUT', '--watch and --history go with a folder, and not with an index file.');
    return this.tracked(claim.project, claim.dataset, async (progress) => {
      const source = index ? { index } : { monitor: this.monitors.of(root) };
      // What cannot be read is refused before it leaves a project behind.
      await source.monitor?.read({ relist: true });
      const commits = typeof history === 'number' ? await commitsOf(root, history) : [];
      const dataset = await claimDataset(this.store, claim);
      let watchedBy: string | null = null;
      const outcome = await this.withLease(dataset, async (lease) => {
        try {
          checkExpected(dataset, lease.head, expect);
          const { standing } = lease;
          const isAsBefore = !index && standing.sourceKey === claim.sourceKey;
          watchedBy = watch ? this.home : watch !== false && isAsBefore ? standing.watchedBy : null;
          const job: Job = { root, sourceKey: claim.sourceKey, watchedBy, source, origin: 'index' };
          if (lease.head === 0) await this.chooseBase(lease, index || commits.length > 0 ? undefined : claim);
          const past = commits.length > 0 ? commitsToCome(lease, commits) : [];
          progress.commits = past.length;
          if (past.length > 0) {
            for await (const each of pastSources(root, past, (folder) => this.checkers.drop(folder))) {
              progress.commit++;
              await this.run(lease, { ...job, source: each, origin: 'history', watchedBy: null }, progress);
              await lease.refresh();
            }
          }
          return await this.run(lease, job, progress);
        } catch (error) {
          // A bad file leaves no empty project behind.
          if (lease.head === 0 && error instanceof LodeError && ['BAD_INPUT', 'CONFLICT'].includes(error.code))
            await lease.removeDataset();
          throw error;
        }
      });
      this.setWatched(dataset, watchedBy === this.home ? root : undefined);
      return { ...outcome, watching: watchedBy !== null };
    });
  }

  /** Watches what this home watched when its service last ran, and catches up with it. */
  async resumeWatching(): Promise<void> {
    for (const dataset of await listDatasets(this.store))
      if (dataset.watchedBy === this.home) this.setWatched(dataset, dataset.root);
  }

  /** Deletes a dataset, after the overlays that lie over it, and gives their names. */
  async remove(dataset: DatasetKey): Promise<string[]> {
    const all = await listDatasets(this.store, dataset.project);
    const doomed = [
      ...all.filter(({ base }) => base?.scope === dataset.scope),
      ...all.filter(({ scope }) => scope === dataset.scope),
    ];
    for (const each of doomed) {
      this.setWatched(each, undefined);
      await this.withLease(each, (lease) => lease.removeDataset());
      this.checkers.drop(each.root);
    }
    return doomed.map(({ name }) => name);
  }

  /** Ends every run after its current file. What they wrote is undone by the next writer. */
  async close(): Promise<void> {
    this.closing.abort();
    this.checkers.close();
    await Promise.all([...this.watchers.values()].map((watcher) => watcher.close()));
    await this.queue.onIdle();
  }

  /** Lays a new dataset of a worktree over that of its main checkout, which is indexed first if need be. */
  private async chooseBase(lease: Lease, claim: Claim | undefined): Promise<void> {
    const worktree = claim && worktreeOf(claim.root);
    if (!claim || !worktree) return lease.dataset.base ? lease.setBase(undefined) : undefined;
    const root = inMainCheckout(worktree, claim.root);
    const main = { ...claim, root, dataset: localDataset(), sourceKey: sourceKey(root), takeOver: false };
    const bases = (await listDatasets(this.store, claim.project)).filter(
      (each) => each.sourceKey === main.sourceKey && each.head && each.file === null && !each.base,
    );
    let base: DatasetKey | undefined = bases.find(({ name }) => name === main.dataset) ?? bases[0];
    if (!base && claim.dataset !== main.dataset && existsSync(path.join(worktree.main, '.git')) && existsSync(root)) {
      base = await this.index(main).then(
        ({ dataset }) => dataset,
        (error) => void this.log(`${claim.root} stands alone, as ${root} could not be indexed: ${messageOf(error)}`),
      );
    }
    await lease.setBase(base);
  }

  /** Watches a dataset's folder, or without one, stops. */
  private setWatched(dataset: DatasetKey, root: string | undefined): void {
    const { watchers, monitors } = this;
    if (watchers.get(dataset.scope)?.root === root || this.closing.signal.aborted) return;
    void watchers.get(dataset.scope)?.close();
    watchers.delete(dataset.scope);
    if (root === undefined) return;
    const job: Job = {
      root,
      sourceKey: sourceKey(root),
      watchedBy: this.home,
      source: { monitor: monitors.of(root) },
      origin: 'watch',
    };
    const update = (progress: Progress): Promise<void> =>
      this.withLease(dataset, async (lease) => {
        // Another service may have been told to stop the watch.
        if (lease.standing.watchedBy !== this.home) this.setWatched(dataset, undefined);
        else await this.run(lease, job, progress);
      });
    const onFailure = (error: unknown): void => {
      if (error instanceof LodeError && error.code === 'NOT_INDEXED') this.setWatched(dataset, undefined);
      else this.log(`Watching ${root}: ${messageOf(error)}`);
    };
    watchers.set(
      dataset.scope,
      new Watcher(root, monitors.of(root), () => this.tracked(dataset.project, dataset.name, update), onFailure),
    );
  }

  private run(lease: Lease, job: Job, progress: Progress): Promise<Outcome> {
    return this.queue.add(() => new Run(lease, this.checkers, progress, this.closing.signal).publish(job));
  }

  private async tracked<T>(project: string, dataset: string, work: (progress: Progress) => Promise<T>): Promise<T> {
    const progress: Progress = {
      project,
      dataset,
      phase: 'waiting',
      files: 0,
      extracted: 0,
      loaded: 0,
      commit: 0,
      commits: 0,
    };
    this.running.add(progress);
    try {
      return await work(progress);
    } catch (error) {
      throw this.closing.signal.aborted
        ? new LodeError('UNAVAILABLE', 'The service was stopped, so nothing was published.')
        : error;
    } finally {
      this.running.delete(progress);
    }
  }

  private async withLease<T>(dataset: DatasetKey, work: (lease: Lease) => Promise<T>): Promise<T> {
    const lease = await Lease.take(this.store, dataset, this.closing.signal);
    try {
      return await work(lease);
    } finally {
      await lease.release();
    }
  }
}
