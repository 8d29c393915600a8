import { existsSync } from 'node:fs';
import path from 'node:path';
import PQueue from 'p-queue';
import { LodeError, messageOf } from '../core/errors.ts';
import { isProvisional } from '../core/graph/gaps.ts';
import type { IndexSource } from '../extract/index-file.ts';
import { allowBuild, projectFolder } from '../extract/indexers/permission.ts';
import { removeWorkFolder } from '../extract/indexers/work-folder.ts';
import {
  checkExpected,
  claimDataset,
  type Dataset,
  type DatasetKey,
  listDatasets,
  listSnapshots,
} from '../store/catalog.ts';
import { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';
import type { PastCommit } from '../workspace/git/past.ts';
import { inMainCheckout, worktreeOf } from '../workspace/git/worktree.ts';
import { lastFetch, removeCopy } from '../workspace/remote/copy.ts';
import { type Claim, isHere, isHistoryOf, isManualDataset, localDataset, sourceKey } from '../workspace/scope/scope.ts';
import { CompilerPool } from './compiler-pool.ts';
import type { HeadStart } from './first/head-start.ts';
import { FollowUps } from './follow-ups.ts';
import type { Monitors } from './freshness.ts';
import { type IndexJob, type IndexOutcome, IndexRun } from './index-run.ts';
import { historyCommits, pastSources, planHistory } from './past-commits.ts';
import { notStarted, type Progress } from './progress.ts';
import { Watches } from './watches.ts';

/** Each holds a compiler, which can take gigabytes. */
const CONCURRENT_RUNS = 2;

export interface IndexOptions {
  /** The snapshot that the caller takes for the newest, or 0 for none. */
  expect?: number | null;
  /** How many commits to index before the folder itself. */
  history?: number | null;
  /** Starts or stops watching. Without it, that stays as it is. */
  watch?: boolean | null;
  /** Lets indexers run the project's build from now on, or no longer. Without it, that stays as it is. */
  allowBuild?: boolean | null;
  /** The session whose snapshot it is. */
  session?: string | null;
  /** Whether it may return before a slow indexer has run. Another snapshot then follows. */
  mayDefer?: boolean;
}

export interface Indexed extends IndexOutcome {
  /** How many past commits were indexed first. */
  commits: number;
  watching: boolean;
}

/** Turns folders and index files into snapshots, keeps watched folders current, and removes datasets. */
export class Ingester {
  readonly running = new Set<Progress>();
  readonly watches: Watches;
  private readonly queue = new PQueue({ concurrency: CONCURRENT_RUNS });
  /** Apart from the others, as a slow client can hold one for long. */
  private readonly uploads = new PQueue({ concurrency: CONCURRENT_RUNS });
  private readonly closing = new AbortController();
  private readonly compilers: CompilerPool;
  private readonly followUps: FollowUps;
  /** The runs under way, each with a promise of its end. */
  private readonly ends = new Map<Progress, Promise<unknown>>();
  /** By project and dataset, the `catchUp` that has not begun yet. */
  private readonly waiting = new Map<string, Promise<void>>();

  constructor(
    private readonly store: Store,
    private readonly monitors: Monitors,
    private readonly log: (message: string) => void,
    /** Called after each run, whether or not it made a snapshot. */
    private readonly onIndexed: (dataset: DatasetKey) => void = () => {},
    /** With it, a folder's first extraction answers questions while it runs. */
    private readonly headStart?: HeadStart,
  ) {
    this.compilers = headStart?.compilers ?? new CompilerPool();
    this.watches = new Watches(monitors, (dataset, job) => this.update(dataset, job), log);
    this.followUps = new FollowUps(monitors, (dataset, job) => this.followUp(dataset, job), log);
  }

  /** Indexes the claim's folder, or else reads an index file into its dataset. */
  async index(claim: Claim, index?: IndexSource, options: IndexOptions = {}): Promise<Indexed> {
    const { expect, history, watch, allowBuild: isAllowed } = options;
    const { root } = claim;
    const { headStart } = this;
    if (index && (watch || typeof history === 'number'))
      throw new LodeError('BAD_INPUT', '--watch and --history go with a folder, and not with an index file.');
    if (index && typeof isAllowed === 'boolean')
      throw new LodeError('BAD_INPUT', '--allow-build goes with a folder, and not with an index file.');
    if (watch && lastFetch(root))
      throw new LodeError('BAD_INPUT', 'A clone or a crawl cannot be watched, as the service fetches nothing.');
    return this.tracked(claim.project, claim.dataset, async (progress) => {
      const source = index ? { index } : { monitor: this.monitors.of(root) };
      // What cannot be read is refused before it leaves a project behind.
      await source.monitor?.read({ relist: true });
      const commits = typeof history === 'number' ? await historyCommits(root, history) : [];
      const dataset = await claimDataset(this.store, claim);
      return this.withClaimed(dataset, async (lease) => {
        const { datasetState, head } = lease;
        const isAsBefore = !index && datasetState.sourceKey === claim.sourceKey;
        const watchedBy = watch ? this.watches.home : watch !== false && isAsBefore ? datasetState.watchedBy : null;
        const job: IndexJob = {
          root,
          sourceKey: claim.sourceKey,
          watchedBy,
          source,
          origin: 'index',
          session: options.session,
          mayDefer: options.mayDefer,
        };
        checkExpected(dataset, head, expect);
        if (typeof isAllowed === 'boolean') allowBuild(root, isAllowed);
        if (head === 0) await this.chooseBase(lease, index || commits.length > 0 ? undefined : claim);
        if (commits.length > 0) await this.addHistory(lease, claim, job, commits, progress);
        const isFirst = !index && lease.head === 0 && !lease.dataset.base;
        // One that began earlier may have lacked the permission to build.
        if (isFirst && typeof isAllowed === 'boolean') headStart?.end(root);
        const ahead = isFirst ? await headStart?.beginAfresh(claim) : undefined;
        const outcome = await this.run(lease, { ...job, source: { ...source, ahead } }, progress).finally(() => {
          headStart?.end(root);
          // Only the private database's snapshots are answered from files.
          if (ahead && !this.store.snapshotFiles && !headStart?.isExtracting) headStart?.files.sweep();
        });
        if (watchedBy === this.watches.home) this.watches.start(dataset, root);
        else if (isAsBefore) this.watches.release(dataset);
        else this.watches.stop(dataset);
        const changed = outcome.changed || lease.head > head || progress.commits > 0;
        return { ...outcome, changed, commits: progress.commits, watching: watchedBy !== null };
      });
    });
  }

  /** Gives `fill` a run on the claim's dataset, for graphs that were extracted elsewhere. */
  receive<T>(claim: Claim, fill: (run: IndexRun, lease: Lease, progress: Progress) => Promise<T>): Promise<T> {
    return this.tracked(claim.project, claim.dataset, async (progress) =>
      this.withClaimed(await claimDataset(this.store, claim), async (lease) => {
        if (lease.head === 0) await this.chooseBase(lease, undefined);
        const result = await this.uploads.add(() =>
          fill(new IndexRun(lease, progress, this.closing.signal), lease, progress),
        );
        this.watches.stop(lease.dataset);
        this.onIndexed(lease.dataset);
        return result;
      }),
    );
  }

  /**
   * Does `work` once the dataset's present runs are over, for all who have asked by then. Readers that notice one edit
   * would otherwise each wait for the lease, and each find nothing to do.
   */
  catchUp(project: string, dataset: string, work: () => Promise<void>): Promise<void> {
    const key = JSON.stringify([project, dataset]);
    const present = [...this.ends].filter(([run]) => run.project === project && run.dataset === dataset);
    const turn =
      this.waiting.get(key) ??
      Promise.allSettled(present.map(([, end]) => end)).then(() => {
        this.waiting.delete(key);
        return work();
      });
    this.waiting.set(key, turn);
    return turn;
  }

  /** Watches what this home watched when its service last ran, and catches up with it. */
  async resumeWatching(): Promise<void> {
    for (const dataset of await listDatasets(this.store))
      if (dataset.watchedBy === this.watches.home) this.watches.start(dataset, dataset.root);
  }

  /** Sees to it that a snapshot which has put an indexer off gets its successor, as the service may have stopped in between. */
  resumeIndexers(dataset: Dataset): void {
    const isBusy = [...this.running].some((run) => run.project === dataset.project && run.dataset === dataset.name);
    if (isHere(dataset) && !isBusy) this.followUps.start(dataset, dataset);
  }

  /** Deletes a dataset, after the overlays that lie over it, and gives their names. */
  async remove(dataset: DatasetKey): Promise<string[]> {
    const all = await listDatasets(this.store, dataset.project);
    const doomed = [
      ...all.filter(({ base }) => base?.scope === dataset.scope),
      ...all.filter(({ scope }) => scope === dataset.scope),
    ];
    for (const each of doomed) {
      this.watches.stop(each);
      await this.followUps.stop(each);
      await this.withLease(each, (lease) => lease.removeDataset());
      this.compilers.drop(each.root);
      this.store.snapshotFiles?.drop(each);
    }
    await this.release(doomed.filter(isHere).map(({ root }) => root));
    return doomed.map(({ name }) => name);
  }

  /** Drops what was kept for those of these roots that no dataset has any more. */
  async release(left: string[]): Promise<void> {
    const roots = (await listDatasets(this.store)).filter(isHere).map(({ root }) => root);
    for (const root of left) {
      if (!roots.includes(root))
        await removeWorkFolder(root)
          .then(() => removeCopy(root))
          .catch((error) => this.log(`What was kept for ${root} could not be deleted: ${messageOf(error)}`));
      // Other code may come to lie in the same folder.
      if (!roots.map(projectFolder).includes(projectFolder(root))) allowBuild(root, false);
    }
  }

  /** Ends every run after its current file. What they wrote is undone by the next writer. */
  async close(): Promise<void> {
    this.closing.abort();
    this.compilers.close();
    await Promise.all([this.watches.close(), this.followUps.close()]);
    await Promise.all([this.queue.onIdle(), this.uploads.onIdle()]);
  }

  /** Without a claim it stands alone, whatever an interrupted first run had chosen. */
  private async chooseBase(lease: Lease, claim: Claim | undefined): Promise<void> {
    const index = (main: Claim): Promise<DatasetKey | undefined> =>
      this.index(main).then(
        ({ dataset }) => dataset,
        (error) => void this.log(`${main.root} could not be indexed as a base: ${messageOf(error)}`),
      );
    const base = claim && (await baseFor(this.store, claim, index));
    if (base || lease.dataset.base) await lease.setBase(base);
  }

  private async addHistory(
    lease: Lease,
    claim: Claim,
    job: IndexJob,
    wanted: PastCommit[],
    progress: Progress,
  ): Promise<void> {
    const { store } = this;
    const { dataset, commits } = await planHistory(claim.dataset, wanted, async (name) => {
      const [held] = await listDatasets(store, claim.project, name);
      return held ? listSnapshots(store, held) : [];
    });
    if (commits.length === 0) return;
    if (dataset === claim.dataset) return this.runHistory(lease, job, commits, progress);
    const beside = await claimDataset(store, { ...claim, dataset, takeOver: true });
    await this.withClaimed(beside, (own) => this.runHistory(own, job, commits, progress));
  }

  private async runHistory(lease: Lease, job: IndexJob, past: PastCommit[], progress: Progress): Promise<void> {
    progress.commits = past.length;
    for await (const source of pastSources(job.root, lease.dataset, past, (folder) => this.compilers.drop(folder))) {
      progress.commit++;
      await this.run(lease, { ...job, source, origin: 'history', watchedBy: null, mayDefer: false }, progress);
      await lease.refresh();
    }
  }

  private update(dataset: DatasetKey, job: IndexJob): Promise<boolean> {
    return this.tracked(dataset.project, dataset.name, (progress) =>
      this.withLease(dataset, async (lease) => {
        // Another service may have been told to stop the watch, or have given the dataset another source.
        const { watchedBy, sourceKey } = lease.datasetState;
        if (sourceKey !== job.sourceKey) return false;
        if (watchedBy !== this.watches.home) {
          if (this.watches.holdsOn(dataset) === 0) return false;
          const [stored] = await listDatasets(this.store, dataset.project, dataset.name);
          if (!stored?.head || stored.file !== null) return false;
        }
        await this.run(lease, { ...job, watchedBy }, progress);
        return true;
      }),
    );
  }

  private followUp(dataset: DatasetKey, job: IndexJob): Promise<void> {
    return this.tracked(dataset.project, dataset.name, (progress) =>
      this.withLease(dataset, async (lease) => {
        const { watchedBy, sourceKey } = lease.datasetState;
        const [stored] = await listDatasets(this.store, dataset.project, dataset.name);
        if (sourceKey === job.sourceKey && stored?.file === null && isProvisional(stored.head?.gaps ?? []))
          await this.run(lease, { ...job, watchedBy }, progress);
      }),
    );
  }

  private async run(lease: Lease, job: IndexJob, progress: Progress): Promise<IndexOutcome> {
    const outcome = await this.queue.add(() =>
      new IndexRun(lease, progress, this.closing.signal).index(job, this.compilers),
    );
    this.onIndexed(outcome.dataset);
    if (isProvisional(outcome.snapshot.gaps)) this.followUps.start(outcome.dataset, job);
    progress.example ??= outcome.example;
    return { ...outcome, example: progress.example };
  }

  private async tracked<T>(project: string, dataset: string, work: (progress: Progress) => Promise<T>): Promise<T> {
    const progress = notStarted(project, dataset);
    this.running.add(progress);
    try {
      const end = work(progress);
      this.ends.set(progress, end);
      return await end;
    } catch (error) {
      throw this.closing.signal.aborted
        ? new LodeError('UNAVAILABLE', 'The service was stopped, so nothing was published.')
        : error;
    } finally {
      this.running.delete(progress);
      this.ends.delete(progress);
    }
  }

  /** A bad request leaves no empty project behind. */
  private withClaimed<T>(dataset: DatasetKey, work: (lease: Lease) => Promise<T>): Promise<T> {
    return this.withLease(dataset, (lease) =>
      work(lease).catch(async (error) => {
        if (lease.head === 0 && ['BAD_INPUT', 'CONFLICT', 'TOO_LARGE'].includes(error.code))
          await lease.removeDataset();
        throw error;
      }),
    );
  }

  private withLease<T>(dataset: DatasetKey, work: (lease: Lease) => Promise<T>): Promise<T> {
    return Lease.hold(this.store, dataset, this.closing.signal, work);
  }
}

/** The dataset for a worktree's to lie over: that of its main checkout, which `index` makes if there is none yet. */
async function baseFor(
  store: Store,
  claim: Claim,
  index: (main: Claim) => Promise<DatasetKey | undefined>,
): Promise<DatasetKey | undefined> {
  const worktree = worktreeOf(claim.root);
  if (!worktree || isManualDataset(claim.dataset)) return undefined;
  const root = inMainCheckout(worktree, claim.root);
  const main = { ...claim, root, dataset: localDataset(), sourceKey: sourceKey(root), takeOver: false };
  const bases = (await listDatasets(store, claim.project)).filter(
    (each) =>
      each.sourceKey === main.sourceKey && each.head && each.file === null && !each.base && !isHistoryOf(each.name),
  );
  // A bare repository has no files of its own.
  const canIndex = claim.dataset !== main.dataset && existsSync(path.join(worktree.main, '.git')) && existsSync(root);
  return bases.find(({ name }) => name === main.dataset) ?? bases[0] ?? (canIndex ? index(main) : undefined);
}
