import PQueue from 'p-queue';
import { slices } from '../../core/collections.ts';
import { LodeError, messageOf } from '../../core/errors.ts';
import { digest, fileIdentity } from '../../core/graph/ids.ts';
import { type GraphParts, splitGraph } from '../../core/graph/parts.ts';
import { PartsReader } from '../../core/graph/parts-reader.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { within } from '../../core/timing.ts';
import { isHistoryOf } from '../../workspace/scope/scope.ts';
import {
  type Dataset,
  type DatasetKey,
  findSnapshot,
  isLocal,
  listDatasets,
  readHashes,
  type Snapshot,
  visibility,
} from '../catalog.ts';
import { readFileGraphs, readTexts } from '../export.ts';
import { readLeftovers } from '../snapshot-upkeep.ts';
import type { Store } from '../store.ts';
import type { GraphFiles, Manifest, Names } from './graph-files.ts';
import { SnapshotSource, textParts } from './snapshot-source.ts';

/** Edits come in bursts, and only the last snapshot of a burst is worth saving. */
const QUIET_MS = 30_000;
/** A stop waits this long for files that are behind. */
const CLOSING_MS = 5000;
const FILES_AT_ONCE = 10;

/**
 * Keeps each local dataset's newest snapshot in the home's graph files. A writer outdates them before it changes anything,
 * and they are brought up to date when the dataset is quiet or the service stops. That is sound only for the private Neo4j.
 */
export class SnapshotFiles {
  /** By `keyOf`. An entry is replaced whenever its dataset may have changed again. */
  private readonly due = new Map<string, { names: Names; timer: NodeJS.Timeout }>();
  private readonly seen = new Set<string>();
  private readonly queue = new PQueue({ concurrency: 1 });
  private state: 'open' | 'closing' | 'closed' = 'open';

  constructor(
    private readonly store: Store,
    private readonly files: GraphFiles,
    private readonly work: {
      /** Resolves when background work is in nobody's way. */
      idle(): Promise<void>;
      /** Whether graphs are being saved that no manifest lists yet. */
      isExtracting(): boolean;
    },
    private readonly log: (message: string) => void,
    private readonly quietMs = QUIET_MS,
  ) {}

  /** To be called before a dataset is changed. */
  outdate(names: Names): void {
    this.files.outdateManifest(names);
    this.schedule(names);
  }

  /** The same for all of a project's. */
  outdateProject(project: string): void {
    for (const { dataset } of this.files.allManifests()) if (dataset.project === project) this.outdate(dataset);
    for (const { names } of [...this.due.values()]) if (names.project === project) this.schedule(names);
  }

  /** Saves a dataset that is in use, if it has no files or they are damaged. */
  keep(names: Names): void {
    const key = keyOf(names);
    if (this.seen.size === this.seen.add(key).size || this.due.has(key)) return;
    const manifest = this.files.manifest(names);
    const keys = manifest && [manifest.texts, ...manifest.graphs.map(([, each]) => each)];
    if (!keys?.every((each) => this.files.has(each))) this.schedule(names);
  }

  /** Makes readers of a first snapshot from the files that its extraction left, which are far quicker to go through than the database. */
  async readersOfFirst(dataset: DatasetKey, snapshot: number): Promise<(() => GraphReader) | undefined> {
    if (snapshot !== 1 || dataset.base) return undefined;
    const { digests } = await readHashes(this.store, dataset);
    if (!digests.every(([, key]) => this.files.has(key))) return undefined;
    await this.queue.add(() => this.update(keyOf(dataset)));
    const manifest = this.files.manifest(dataset);
    if (manifest?.snapshot !== snapshot || manifest.dataset.scope !== dataset.scope) return undefined;
    const source = new SnapshotSource(this.files, manifest);
    return () => new PartsReader(source);
  }

  /** Spares reading back a graph that was just extracted. */
  offer(key: string, parts: GraphParts): void {
    if (!this.files.has(key)) this.files.save(key, parts).catch(() => {});
  }

  /** Takes up what the last service left, and drops what the database no longer has. */
  async reconcile(): Promise<void> {
    const stored = new Map((await listDatasets(this.store)).map((dataset) => [keyOf(dataset), dataset]));
    for (const { dataset, snapshot } of this.files.allManifests()) {
      const now = stored.get(keyOf(dataset));
      if (now?.checkedAt !== dataset.checkedAt || now.head?.number !== snapshot) this.outdate(dataset);
    }
    this.sweep();
  }

  /** Deletes the files of a dataset that was removed. */
  drop(names: Names): void {
    const key = keyOf(names);
    clearTimeout(this.due.get(key)?.timer);
    this.due.delete(key);
    this.seen.delete(key);
    this.files.deleteManifest(names);
    if (this.due.size > 0) void this.flush();
    this.sweep();
  }

  /** Brings all that is due up to date at once. */
  async flush(): Promise<void> {
    await Promise.all([...this.due.keys()].map((key) => this.queue.add(() => this.update(key))));
  }

  async close(): Promise<void> {
    this.state = 'closing';
    await within(CLOSING_MS, this.flush());
    this.state = 'closed';
    for (const { timer } of this.due.values()) clearTimeout(timer);
    await this.queue.onIdle();
  }

  private schedule({ project, name }: Names): void {
    const [names, key] = [{ project, name }, keyOf({ project, name })];
    clearTimeout(this.due.get(key)?.timer);
    const timer = setTimeout(() => this.queue.add(() => this.update(key)), this.quietMs).unref();
    this.due.set(key, { names, timer });
  }

  private async update(key: string): Promise<void> {
    const { store, files, due } = this;
    const entry = due.get(key);
    if (!entry || this.state === 'closed') return;
    const isCurrent = (): boolean => due.get(key) === entry && this.state !== 'closed';
    try {
      const [dataset] = await listDatasets(store, entry.names.project, entry.names.name);
      if (dataset && (await readLeftovers(store, dataset))?.isLeased) return this.schedule(entry.names);
      const head = dataset && (await soundHeadOf(store, dataset));
      const manifest = head && (await this.save(dataset, head, isCurrent));
      if (!isCurrent()) return;
      if (manifest) files.writeManifest(manifest);
      else files.deleteManifest(entry.names);
    } catch (error) {
      if (!(error instanceof LodeError)) this.log(`The files of ${key} could not be saved: ${messageOf(error)}`);
    }
    if (!isCurrent()) return;
    clearTimeout(entry.timer);
    due.delete(key);
    this.sweep();
  }

  /** Left to the next update while files are being saved that no manifest lists yet. */
  private sweep(): void {
    if (this.due.size === 0 && !this.work.isExtracting()) this.files.sweep();
  }

  private async save(dataset: Dataset, head: Snapshot, isCurrent: () => boolean): Promise<Manifest | undefined> {
    const { store, files } = this;
    const at = visibility(dataset, head.number);
    const { inputs, digests } = await readHashes(store, dataset);
    // What is read back differs in form from what was extracted. An earlier release gave an edited file no digest.
    const graphs = new Map(
      digests.map(([file, own]) => [file, files.has(own) ? own : `stored ${own || [dataset.scope, head.time, file]}`]),
    );
    const missing = [...graphs].flatMap(([file, key]) => (files.has(key) ? [] : file));
    for (const some of slices(missing, FILES_AT_ONCE)) {
      if (this.state === 'open') await this.work.idle().catch(() => {});
      if (!isCurrent()) return undefined;
      await store.bodies.load(dataset, { files: some });
      const ids = some.map((file) => fileIdentity(file).id);
      for (const graph of await readFileGraphs(store, at, ids))
        await files.save(graphs.get(graph.path) as string, splitGraph(graph));
    }
    const parts = textParts(await readTexts(store, at));
    const texts = `texts ${digest(parts.mentions)} ${digest(parts.texts)}`;
    if (!files.has(texts)) await files.save(texts, parts);
    const { head: _, ...stored } = dataset;
    const { number: snapshot, gaps, packages } = head;
    return { dataset: stored, snapshot, gaps, packages, inputs, graphs: [...graphs], texts };
  }
}

/** The newest snapshot of a folder on this machine, unless it or its base's is marked as wrong. */
async function soundHeadOf(store: Store, dataset: Dataset): Promise<Snapshot | undefined> {
  const { head, base, file, name } = dataset;
  if (!head || head.invalidated !== null || file !== null || !isLocal(dataset) || isHistoryOf(name)) return undefined;
  const under = base && (await findSnapshot(store, { ...dataset, ...base }, { number: base.snapshot }));
  return under?.invalidated ? undefined : head;
}

function keyOf({ project, name }: Names): string {
  return JSON.stringify([project, name]);
}
