import { setTimeout as sleep } from 'node:timers/promises';
import type { FileGraph } from '../core/graph/model.ts';
import { type GraphParts, joinParts } from '../core/graph/parts.ts';
import type { DatasetKey, Snapshot, SnapshotContents } from '../store/catalog.ts';
import type { Lease } from '../store/lease.ts';
import { LinkNotes } from '../store/link-notes.ts';
import { type CheckedSource, SnapshotWriter } from '../store/snapshot-writer.ts';
import { BatchLoader } from './batch-loader.ts';
import type { CompilerPool } from './compiler-pool.ts';
import { Example } from './example.ts';
import type { Progress } from './progress.ts';
import { type ChangeSink, type ReadRequest, type ReadResult, SourceReader } from './source-reader.ts';

/** The reply to the run goes first. */
const REHEARSAL_MS = 300;

/** Whose snapshot it is to be. */
export interface SnapshotAuthor {
  root: string;
  sourceKey: string;
  watchedBy: string | null;
  /** The session that asked for it. */
  session?: string | null;
}

export type IndexJob = SnapshotAuthor & ReadRequest;

export interface IndexOutcome {
  dataset: DatasetKey;
  snapshot: Snapshot;
  /** False when the source still has the graph and the Markdown of the newest snapshot. */
  changed: boolean;
  /** How many files were extracted to find that out. */
  extracted: number;
  /** The fqn of a function in those, to try a question on. */
  example: string | null;
}

/** Brings a dataset up to its source, under its lease. */
export class IndexRun {
  readonly writer: SnapshotWriter;
  /** Of each file's graph, as the writer has it. */
  readonly digests: Map<string, string>;
  private readonly loader: BatchLoader;
  private readonly links = new LinkNotes();
  private readonly example = new Example();

  constructor(
    private readonly lease: Lease,
    private readonly progress: Progress,
    private readonly signal: AbortSignal,
  ) {
    this.writer = new SnapshotWriter(lease);
    this.loader = new BatchLoader(this.writer, this.writer.isFirst, (files) => {
      progress.loaded += files;
    });
    this.digests = new Map(lease.datasetState.digests);
  }

  /** Of a source on this machine. */
  async index(job: IndexJob, compilers: CompilerPool): Promise<IndexOutcome> {
    const { writer, lease } = this;
    const { dataset, datasetState } = lease;
    const isPresent = 'monitor' in job.source && !job.source.past;
    const sink: ChangeSink = {
      addFile: ({ parts, digest, isWhole }) => {
        if (isWhole && isPresent) lease.store.snapshotFiles?.offer(digest, parts as GraphParts);
        return this.add(joinParts(parts as GraphParts), digest);
      },
      writeDocuments: (documents, removed) => writer.writeDocuments(documents, removed),
      stageDocuments: (documents, removed) => writer.stageDocuments(documents, removed),
    };
    const reader = new SourceReader(
      { dataset, datasetState, head: writer.head },
      sink,
      compilers,
      this.progress,
      this.signal,
    );
    const outcome = await this.publish(job, () => reader.read(job));
    // An edit is likely to follow. If this fails, that one plans for itself.
    if (!datasetState.newest && 'monitor' in job.source)
      sleep(REHEARSAL_MS, undefined, { ref: false, signal: this.signal })
        .then(() => writer.head.rehearse())
        .catch(() => {});
    return outcome;
  }

  add(graph: FileGraph, digest: string): Promise<void> {
    this.digests.set(graph.path, digest);
    this.links.add(graph, digest);
    this.example.add(graph);
    return this.loader.add(graph);
  }

  /** `fill` adds what differs from the head. */
  async publish(
    { root, sourceKey, watchedBy, session }: SnapshotAuthor,
    fill: () => Promise<ReadResult>,
  ): Promise<IndexOutcome> {
    const { writer, loader, digests, progress, lease } = this;
    this.signal.throwIfAborted();
    Object.assign(progress, { phase: 'reading', step: null, files: 0, extracted: 0, loaded: 0 });
    try {
      const { contents, removed, time, ...found } = await fill();
      for (const file of removed) digests.delete(file);
      await loader.finish(removed);
      Object.assign(progress, { phase: 'publishing', step: null });

      const linkNotes = this.links.encode(digests.size);
      const checked: CheckedSource = { ...found.checked, root, sourceKey, watchedBy, digests, linkNotes };
      const { newest } = lease.datasetState;
      const outcome = { dataset: lease.dataset, extracted: progress.extracted, example: this.example.fqn };
      if (newest && !newest.invalidated && writer.written + writer.closed === 0 && about(newest) === about(contents)) {
        await writer.confirmHead(checked);
        return { ...outcome, snapshot: newest, changed: false };
      }
      return { ...outcome, snapshot: await writer.publish(contents, checked, time, session), changed: true };
    } finally {
      await loader.stop();
    }
  }
}

/** What a snapshot says besides its facts. The order of its gaps is no part of that. */
function about({ gaps, packages }: SnapshotContents): string {
  return JSON.stringify([gaps.map((gap) => JSON.stringify(gap)).sort(), packages]);
}
