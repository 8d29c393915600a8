import PQueue from 'p-queue';
import { LodeError } from '../base/errors.ts';
import type { IndexSource } from '../extract/index-file.ts';
import { extractInThread } from '../extract/thread.ts';
import type { Gap } from '../graph/gaps.ts';
import type { Claim } from '../scope/scope.ts';
import { stampsOf } from '../source/changes.ts';
import { gitState, isDirty } from '../source/git.ts';
import { isScript, isSetting, unsupportedLanguage } from '../source/languages.ts';
import { claimDataset, type DatasetKey, findSnapshot, type Snapshot, type SnapshotContents } from '../store/catalog.ts';
import { Draft } from '../store/draft.ts';
import { Lease } from '../store/lease.ts';
import type { Store } from '../store/store.ts';
import type { Monitors } from './freshness.ts';
import { Loader } from './loader.ts';

/** Each holds a compiler, which can take gigabytes. */
const CONCURRENT_RUNS = 2;

export interface Progress {
  project: string;
  dataset: string;
  phase: 'waiting' | 'reading' | 'indexing' | 'publishing';
  files: number;
  extracted: number;
  loaded: number;
}

export interface Indexed {
  dataset: DatasetKey;
  snapshot: Snapshot;
  /** False when the source still has the graph of the newest snapshot. */
  changed: boolean;
}

/** Turns folders and index files into snapshots, and removes datasets. */
export class Indexer {
  readonly running = new Set<Progress>();
  private readonly queue = new PQueue({ concurrency: CONCURRENT_RUNS });
  private readonly closing = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly monitors: Monitors,
  ) {}

  /** Indexes the claim's folder, or else reads an index file into its dataset. */
  async index(claim: Claim, index?: IndexSource): Promise<Indexed> {
    const progress: Progress = {
      project: claim.project,
      dataset: claim.dataset,
      phase: 'waiting',
      files: 0,
      extracted: 0,
      loaded: 0,
    };
    this.running.add(progress);
    try {
      // A folder that cannot be read is refused before it leaves a project behind.
      if (!index) await this.monitors.of(claim.root).read({ relist: true });
      const dataset = await claimDataset(this.store, claim);
      return await this.withLease(dataset, (lease) =>
        this.queue
          .add(() => this.run(claim, index, lease, progress))
          .catch(async (error) => {
            // A bad file leaves no empty project behind.
            if (lease.head === 0 && error instanceof LodeError && error.code === 'BAD_INPUT')
              await lease.removeDataset();
            throw error;
          }),
      );
    } catch (error) {
      throw this.closing.signal.aborted
        ? new LodeError('UNAVAILABLE', 'The service was stopped, so nothing was published.')
        : error;
    } finally {
      this.running.delete(progress);
    }
  }

  remove(dataset: DatasetKey): Promise<void> {
    return this.withLease(dataset, (lease) => lease.removeDataset());
  }

  /** Ends every run after its current file. What they wrote is undone by the next writer. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.queue.onIdle();
  }

  private async withLease<T>(dataset: DatasetKey, work: (lease: Lease) => Promise<T>): Promise<T> {
    const lease = await Lease.take(this.store, dataset, this.closing.signal);
    try {
      return await work(lease);
    } finally {
      await lease.release();
    }
  }

  private async run(
    { root, sourceKey }: Claim,
    index: IndexSource | undefined,
    lease: Lease,
    progress: Progress,
  ): Promise<Indexed> {
    const { signal } = this.closing;
    signal.throwIfAborted();
    progress.phase = 'reading';
    // The inputs are hashed before the compiler reads them, so an edit in between shows as stale and never as fresh.
    const started = Date.now();
    const [folder, git, dirty] = await Promise.all([
      index ? undefined : this.monitors.of(root).read(),
      gitState(root),
      isDirty(
        root,
        (file) => isScript(file) || isSetting(file) || (index !== undefined && unsupportedLanguage(file) !== undefined),
      ),
    ]);
    progress.files = folder?.tree.scripts.length ?? 0;

    const draft = new Draft(lease);
    const loader = new Loader(draft, (files) => {
      progress.loaded += files;
    });
    const digests = new Map<string, string>();
    const externals = new Set<string>();
    const fileGaps: Gap[] = [];
    const counts = { nodes: 0, edges: 0 };
    try {
      const summary = await extractInThread(
        folder ? { tree: folder.tree } : { index: index as IndexSource },
        lease.digests,
        async (file) => {
          signal.throwIfAborted();
          progress.phase = 'indexing';
          progress.files = Math.max(progress.files, ++progress.extracted);
          digests.set(file.path, file.digest);
          counts.nodes += file.nodes;
          counts.edges += file.edges;
          for (const id of file.externals) externals.add(id);
          for (const gap of file.gaps) fileGaps.push(gap);
          if (file.json === undefined) progress.loaded++;
          else await loader.add(file);
        },
      );
      await loader.finish([...lease.digests.keys()].filter((file) => !digests.has(file)));
      progress.phase = 'publishing';

      const gaps = [...summary.gaps, ...fileGaps];
      const contents: SnapshotContents = {
        ...git,
        dirty: git.commit !== null && dirty,
        origin: 'index',
        ...counts,
        files: digests.size,
        nodes: counts.nodes + externals.size,
        gaps,
        packages: summary.packages,
      };
      const inputs = new Map([...(folder?.inputs ?? []), ...stampsOf(summary.inputs, started)]);
      const checked = {
        root,
        sourceKey,
        file: index?.file ?? null,
        calls: index?.calls ?? null,
        inputs,
        digests,
        cleanCommit: dirty ? null : git.commit,
      };
      const head = await findSnapshot(this.store, lease.dataset, { number: lease.head });
      const about = ({ gaps, packages }: SnapshotContents): string => JSON.stringify([gaps, packages]);
      if (head && draft.written + draft.closed === 0 && about(head) === about(contents)) {
        await draft.confirmHead(checked);
        return { dataset: lease.dataset, snapshot: head, changed: false };
      }
      return { dataset: lease.dataset, snapshot: await draft.publish(contents, checked), changed: true };
    } finally {
      await loader.stop();
    }
  }
}
