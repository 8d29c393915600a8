import { statSync } from 'node:fs';
import { LodeError, messageOf } from '../core/errors.ts';
import { type Dataset, type DatasetKey, listDatasets, type Snapshot } from '../store/catalog.ts';
import { thinEvents } from '../store/journal.ts';
import { Lease } from '../store/lease.ts';
import {
  dropSnapshots,
  type Leftovers,
  readLeftovers,
  readSeries,
  type SnapshotSeries,
  setGoneSince,
  sweep,
} from '../store/snapshot-upkeep.ts';
import type { Store } from '../store/store.ts';
import { forgetScope, isHere, isWorktreeDataset } from '../workspace/scope/scope.ts';
import type { Ingester } from './ingester.ts';
import { DAY_MS, olderThan, thinned } from './retention.ts';

/** By then the leases of a service that was killed have run out. */
const FIRST_ROUND_MS = 15_000;
const ROUND_MS = 3_600_000;
const GONE_MS = 7 * DAY_MS;
const EVENTS_KEPT_MS = 30 * DAY_MS;

export interface PruneOptions {
  /** Drops what is older than this time. Without it, snapshots are thinned. */
  before?: number | null;
  /** Narrows the choice to these snapshots. */
  only?: readonly number[] | null;
  dryRun?: boolean | null;
  expect?: number | null;
}

interface RoundOptions {
  /** Deletes old snapshots and events, and the datasets of worktrees that are gone. */
  thins: boolean;
  project?: string;
}

export interface Pruned {
  pruned: Snapshot[];
  kept: number;
  /** How many nodes and edges went with them. A dry run does not count these. */
  deleted: number;
}

/** Prunes snapshots when asked to, and in rounds clears up after kills. Only with `thins` does a round delete anything whole. */
export class Upkeep {
  private readonly closing = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly ingester: Pick<Ingester, 'remove'>,
    private readonly log: (message: string, level?: 'info') => void,
    private readonly now: () => number = Date.now,
  ) {}

  async prune(dataset: DatasetKey, options: PruneOptions = {}): Promise<Pruned> {
    const { signal } = this.closing;
    if (options.dryRun) {
      const series = await readSeries(this.store, dataset, options);
      const pruned = this.choose(series, options);
      return { pruned, kept: series.snapshots.length - pruned.length, deleted: 0 };
    }
    try {
      return await this.withLease(dataset, signal, (lease) => this.pruneWith(lease, options));
    } catch (error) {
      if (!signal.aborted) throw error;
      throw new LodeError('UNAVAILABLE', 'The service was stopped midway. Prune again to finish.');
    }
  }

  /** Runs a round soon, and then every hour. */
  start(options: RoundOptions, delayMs = FIRST_ROUND_MS): void {
    if (this.closing.signal.aborted) return;
    this.timer = setTimeout(() => this.round(options).then(() => this.start(options, ROUND_MS)), delayMs).unref();
  }

  /** Tends every dataset, or those of one project. It never fails: errors go to the log. */
  async round({ thins, project }: RoundOptions): Promise<void> {
    const failed = (what: string) => (error: unknown) => {
      if (!this.closing.signal.aborted) this.log(`Upkeep of ${what} failed: ${messageOf(error)}`);
    };
    const datasets = (await listDatasets(this.store, project).catch(failed('the database'))) ?? [];
    // Overlays come first, so that the base of one that is collected can be thinned in the same round.
    for (const dataset of datasets.toSorted((a, b) => Number(!a.base) - Number(!b.base))) {
      if (this.closing.signal.aborted) return;
      await this.tend(dataset, thins).catch(failed(nameOf(dataset)));
    }
    for (const id of new Set(thins ? datasets.map((dataset) => dataset.project) : []))
      await thinEvents(this.store, id, this.now() - EVENTS_KEPT_MS).catch(failed(`the events of ${id}`));
  }

  /** Stops after the current batch, and gives up its leases. */
  async close(): Promise<void> {
    this.closing.abort();
    clearTimeout(this.timer);
    await Promise.allSettled(this.running);
  }

  private async tend(dataset: Dataset, thins: boolean): Promise<void> {
    const { store } = this;
    const leftovers = await readLeftovers(store, dataset);
    if (!leftovers || leftovers.isLeased) return;
    if (thins && (await this.isAbandoned(dataset, leftovers))) {
      await this.ingester.remove(dataset);
      forgetScope({ project: dataset.project, dataset: dataset.name });
      return this.log(`Removed ${nameOf(dataset)}, as its worktree has been gone for a week`, 'info');
    }
    const isLeftOver = leftovers.unswept || leftovers.unpublished || leftovers.halfRemoved;
    const isDue = isLeftOver || (thins && this.choose(await readSeries(store, dataset), {}).length > 0);
    if (!isDue) return;

    // With a signal that has fired, the lease is asked for only once.
    const impatient = AbortSignal.abort();
    await this.withLease(dataset, impatient, async (lease) => {
      // An index may have filled it again since.
      if (leftovers.halfRemoved && (await readLeftovers(store, dataset))?.halfRemoved) {
        await lease.removeDataset();
        return this.log(`Finished removing ${nameOf(dataset)}`, 'info');
      }
      const { pruned, deleted } = await this.pruneWith(lease, thins ? {} : { only: [] });
      if (pruned.length + deleted > 0)
        this.log(`Thinned ${nameOf(dataset)}: snapshots dropped ${pruned.length}, facts deleted ${deleted}`, 'info');
    }).catch((error) => {
      if (error?.cause !== impatient.reason) throw error;
    });
  }

  /** Whether it is the dataset of a worktree that left this machine a week ago. A pin or an overlay keeps it. */
  private async isAbandoned(dataset: Dataset, { goneSince }: Leftovers): Promise<boolean> {
    const { name, base, root } = dataset;
    if (!(base || isWorktreeDataset(name)) || !isHere(dataset)) return false;
    const isGone = statSync(root, { throwIfNoEntry: false }) === undefined;
    if (isGone !== (goneSince !== null)) await setGoneSince(this.store, dataset, isGone ? this.now() : null);
    if (!isGone || goneSince === null || this.now() - goneSince < GONE_MS) return false;
    const { snapshots, bases } = await readSeries(this.store, dataset);
    return bases.size === 0 && !snapshots.some(({ pinned }) => pinned);
  }

  private choose(series: SnapshotSeries, { before, only }: PruneOptions): Snapshot[] {
    const due = typeof before === 'number' ? olderThan(series, before) : thinned(series, this.now());
    const named = only && new Set(only);
    return named ? due.filter(({ number }) => named.has(number)) : due;
  }

  private async pruneWith(lease: Lease, options: PruneOptions): Promise<Pruned> {
    const dropped = await dropSnapshots(lease, (series) => this.choose(series, options), options);
    return { ...dropped, deleted: await sweep(lease, this.closing.signal) };
  }

  private withLease<T>(dataset: DatasetKey, patience: AbortSignal, work: (lease: Lease) => Promise<T>): Promise<T> {
    const done = Lease.hold(this.store, dataset, patience, work);
    this.running.add(done);
    return done.finally(() => this.running.delete(done));
  }
}

function nameOf({ project, name }: DatasetKey): string {
  return `${project}/${name}`;
}
