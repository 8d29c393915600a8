import { LRUCache } from 'lru-cache';
import { remembered, slices } from '../../core/collections.ts';
import type { Gap } from '../../core/graph/gaps.ts';
import type { MemoryRecord, Versioned } from '../../core/records/memory.ts';
import type { Backlog } from '../../query/search/background/backlog.ts';
import { type Job, WorkQueue } from '../../query/search/background/work-queue.ts';
import {
  type Dataset,
  type DatasetKey,
  isLocal,
  listDatasets,
  listSnapshots,
  type Snapshot,
} from '../../store/catalog.ts';
import {
  linkCommits,
  linkObservations,
  listUnlinked,
  readTaskDoubts,
  writeTaskDoubts,
} from '../../store/memory-records.ts';
import { clockOf, StoreReader } from '../../store/reader.ts';
import type { Store } from '../../store/store.ts';
import { isGitFailure } from '../../workspace/git/git.ts';
import { type Log, logOf } from '../../workspace/git/log.ts';
import { isHere } from '../../workspace/scope/scope.ts';
import type { BeadsExport } from './beads.ts';
import { CommitLinker } from './commit-linker.ts';
import { pruneCommits } from './prune-commits.ts';
import { Recall, type RecallPoint } from './recall.ts';
import type { VectorSource } from './recalled-corpus.ts';
import { RecordCache } from './record-cache.ts';
import { RecordSources, taskGaps } from './record-sources.ts';
import { embedRecords, loadVectors, vectorKey } from './record-vectors.ts';
import { SymbolMoves } from './symbol-moves.ts';

const KEPT = 32;
const COMMITS_AT_ONCE = 50;
const READ_MS = 600_000;
const LINKS_WAIT_MS = 20_000;
const VECTORS_WAIT_MS = 2000;
/** As many as the model does in that time. */
const FEW = 50;

interface Received {
  beads?: BeadsExport;
  commitIds: string[];
  unlinkable: ReadonlySet<string>;
  log: Log;
}

/** Keeps projects' commits, observations and tasks: reads their sources, links and embeds them, and recalls them. */
export class Memory {
  private readonly caches: LRUCache<string, RecordCache>;
  private readonly sources = new LRUCache<string, RecordSources>({ max: KEPT });
  private readonly moves: LRUCache<string, SymbolMoves>;
  private readonly links: WorkQueue;
  private readonly vectors: WorkQueue;

  constructor(
    private readonly store: Store,
    private readonly backlog: Backlog,
    log: (message: string) => void,
  ) {
    this.caches = new LRUCache({ max: KEPT, memoMethod: (project) => new RecordCache(store, project) });
    this.moves = new LRUCache({ max: KEPT, memoMethod: () => new SymbolMoves(store) });
    this.links = new WorkQueue((job) => this.link(job), backlog.signal, log);
    this.vectors = new WorkQueue((job) => this.embed(job), backlog.signal, log);
  }

  get hasWork(): boolean {
    return this.links.jobs.size + this.vectors.jobs.size > 0;
  }

  /** Takes up, in the background, what an index of a dataset has found. It resolves to what stopped that, if anything. */
  async add(dataset: DatasetKey): Job['done'] {
    return (await this.links.add(dataset)) ?? this.addVectors(dataset);
  }

  async addVectors(dataset: DatasetKey): Job['done'] {
    return this.backlog.model.isOff ? undefined : this.vectors.add(dataset);
  }

  /** As it is stored. */
  async recall(point: RecallPoint): Promise<Recall> {
    return new Recall(await this.caches.memo(point.dataset.project).read(), point);
  }

  /** After reading what is new in a folder on this machine. For the present, git is asked what is checked out. */
  async recallCurrent(
    dataset: Dataset,
    given: Omit<RecallPoint, 'dataset'>,
    kinds: readonly MemoryRecord['kind'][],
  ): Promise<Recall> {
    const point = { ...given, dataset };
    const isNow = given.time === undefined;
    let gaps: Gap[] = [];
    if (isLocal(dataset)) {
      const sources = this.sourcesOf(dataset);
      if (kinds.includes('Task')) gaps = await sources.readTasks(dataset);
      if (kinds.includes('Commit')) {
        try {
          const tip = await sources.readTip(dataset);
          if (tip && isNow) Object.assign(point, { tips: [tip], laterTips: [] });
          else if (tip && given.laterTips) point.laterTips = [tip, ...given.laterTips];
          await sources.readCommits(dataset, [...point.tips, ...(point.laterTips ?? [])], tip);
        } catch (error) {
          if (!isGitFailure(error)) throw error;
          gaps = [...gaps, { code: 'unread_commits', message: `New commits cannot be read. ${error.message}` }];
        }
      }
    } else {
      // What the last index found may still be on its way.
      if (kinds.some((kind) => kind !== 'Observation') && this.links.jobs.has(dataset.scope))
        await this.linked(dataset);
      if (kinds.includes('Task')) gaps = taskGaps(await readTaskDoubts(this.store, dataset));
    }
    const records =
      isNow && kinds.includes('Observation')
        ? await this.followMoves(dataset)
        : await this.caches.memo(dataset.project).read();
    return new Recall(records, point, isNow ? gaps : []);
  }

  /** Whether there is or was such an observation. */
  async hasHeld(project: string, id: string): Promise<boolean> {
    return (await this.caches.memo(project).read()).some((record) => record.kind === 'Observation' && record.id === id);
  }

  tasks(dataset: Dataset): Promise<Recall> {
    return this.recallCurrent(dataset, { tips: [] }, ['Task']);
  }

  /** Waits for a dataset's commits to be linked to its declarations, and gives a gap if that takes too long. */
  async linked(dataset: Dataset): Promise<Gap[]> {
    const work = isHere(dataset) ? this.links.add(dataset) : this.links.jobs.get(dataset.scope)?.done;
    // In a list, as success is undefined and so is running out of time.
    const ended = work ? await this.backlog.idleGate.hurry(Promise.all([work]), LINKS_WAIT_MS) : [];
    const [failure = await this.leftByUploads(dataset)] = ended ?? ['Ask again in a moment.'];
    return failure
      ? [{ code: 'commits_pending', message: `Some commits are not linked to declarations yet. ${failure}` }]
      : [];
  }

  /** The commits that an upload need not bring. */
  async linkedCommits(dataset: DatasetKey): Promise<string[]> {
    const stored = await this.sourcesOf(dataset).storedCommits(dataset);
    const unlinked = new Set(await listUnlinked(this.store, dataset, stored));
    return stored.filter((id) => !unlinked.has(id));
  }

  /** Stores what an upload has brought of a folder that this machine cannot read. The newest commit comes first. */
  async receive(
    { project, name }: DatasetKey,
    { beads, commitIds: commits, unlinkable, log }: Received,
  ): Promise<void> {
    const [dataset] = beads || commits.length > 0 ? await listDatasets(this.store, project, name) : [];
    if (!dataset?.head) return;
    const sources = this.sourcesOf(dataset);
    if (beads) {
      await sources.storeTasks(dataset, beads, dataset.checkedAt ?? dataset.head.time);
      await writeTaskDoubts(this.store, dataset, beads.doubts);
    }
    await sources.storeCommits(dataset, commits, log);
    if (commits.length > 0) await this.linkFrom(log, dataset, dataset.head, { unlinkable });
  }

  /** Deletes the commits that nothing leads to, and counts them. */
  async pruneCommits(dataset: DatasetKey): Promise<number> {
    const count = await pruneCommits(this.store, dataset, await this.caches.memo(dataset.project).read());
    // They remember which commits are stored.
    if (count > 0) this.sources.clear();
    return count;
  }

  vectorsOf(dataset: DatasetKey): VectorSource {
    return async (space, records) => {
      const cache = this.caches.memo(dataset.project);
      const { length } = await loadVectors(this.store, cache, space, records);
      const done = length > 0 && this.addVectors(dataset);
      if (done && length <= FEW) await this.backlog.idleGate.hurry(done, VECTORS_WAIT_MS);
      const all = records.map((record) => [record, cache.vectors.get(vectorKey(space, record))] as const);
      return new Map(all.flatMap(([record, vector]) => (vector ? [[record, vector]] : [])));
    };
  }

  /** After the backlog's signal has fired. */
  async close(): Promise<void> {
    await this.links.close();
    await this.vectors.close();
  }

  /** What to do about commits that only another upload can link, if there are any. */
  private async leftByUploads(dataset: Dataset): Promise<string | undefined> {
    if (isHere(dataset) || !dataset.head) return undefined;
    const ids = (await this.recall({ dataset, tips: tipsOf(dataset.head) })).commits.map(({ id }) => id);
    if ((await listUnlinked(this.store, dataset, ids)).length === 0) return undefined;
    return 'Index again where their diffs can be read. In a partial clone, first run: git fetch --refetch --no-filter';
  }

  /** Gives the project's records as they are afterwards. */
  private async followMoves(dataset: Dataset): Promise<readonly Versioned[]> {
    const cache = this.caches.memo(dataset.project);
    const records = await cache.read();
    const { observations } = new Recall(records, { dataset, tips: [] });
    if (!dataset.head || observations.length === 0) return records;
    const hasMoved = await this.moves.memo(dataset.scope).follow(dataset, dataset.head.number, observations);
    return hasMoved ? cache.read() : records;
  }

  private sourcesOf({ project, scope, base }: DatasetKey): RecordSources {
    const make = (): RecordSources => new RecordSources(this.store, () => this.caches.memo(project));
    return remembered<string, RecordSources>(this.sources, `${scope} ${base?.scope}`, make);
  }

  private async link({ dataset: { project, name } }: Job): Promise<void> {
    const { store, backlog } = this;
    await backlog.idleGate.wait();
    const [dataset] = await listDatasets(store, project, name);
    const head = dataset?.head;
    const records = dataset ? await this.followMoves(dataset) : [];
    // Observations can be older than the dataset, if that was removed or lost.
    if (dataset && head?.number === 1 && !dataset.base)
      await linkObservations(store, dataset, new Recall(records, { dataset, tips: [] }).observations);
    if (!head || !isHere(dataset)) return;
    const sources = this.sourcesOf(dataset);
    const tips = tipsOf(head);
    await sources.readTasks(dataset);
    if (tips.length === 0) return;
    await sources.readCommits(dataset, tips);
    await this.linkFrom(logOf(dataset.root), dataset, head, { pause: () => backlog.idleGate.wait() });
  }

  /** Links the commits that lead to the head and are not linked yet. */
  private async linkFrom(
    log: Log,
    dataset: Dataset,
    head: Snapshot,
    { pause, unlinkable }: { pause?: () => Promise<void>; unlinkable?: ReadonlySet<string> },
  ): Promise<void> {
    const { store } = this;
    const { commits } = await this.recall({ dataset, tips: tipsOf(head) });
    const unlinked = new Set(
      await listUnlinked(
        store,
        dataset,
        commits.map(({ id }) => id).filter((id) => !unlinkable?.has(id)),
      ),
    );
    if (unlinked.size === 0) return;
    // A later commit that renamed files is walked again, as it tells what the earlier ones' paths are now.
    const walked = commits
      .slice(0, commits.findLastIndex(({ id }) => unlinked.has(id)) + 1)
      .filter(({ id, changes }) => unlinked.has(id) || (changes.includes('moved') && !unlinkable?.has(id)))
      .map(({ id }) => id);

    const reader = (key: DatasetKey, number: number): StoreReader =>
      new StoreReader(store, key, number, clockOf(READ_MS));
    const snapshots = await listSnapshots(store, dataset);
    const clean = new Map(snapshots.flatMap(({ number, cleanCommits }) => cleanCommits.map((id) => [id, number])));
    const linker = new CommitLinker(log, {
      newest: () => reader(dataset, head.number),
      of: (commit) => (clean.has(commit) ? reader(dataset, clean.get(commit) as number) : undefined),
    });
    for (const ids of slices(walked, COMMITS_AT_ONCE)) {
      await pause?.();
      await linkCommits(store, dataset, await linker.link(ids));
    }
  }

  private async embed({ dataset: { project } }: Job): Promise<void> {
    const cache = this.caches.memo(project);
    if ((await cache.read()).length === 0) return;
    const steps = embedRecords(this.store, cache, await this.backlog.model.open());
    while (!(await this.backlog.inTurn(() => steps.next())).done);
  }
}

/** The commit that a snapshot was made on, and those that later turned out to have its code. */
export function tipsOf({ commit, cleanCommits }: Snapshot): string[] {
  return [...new Set([...cleanCommits.toReversed(), ...(commit ? [commit] : [])])];
}
