import type { IndexSource } from '../extract/index-file.ts';
import { type Extracted, type ExtractedFile, extractInThread } from '../extract/thread.ts';
import { policyText } from '../knowledge/sessions/policies.ts';
import type { SnapshotContents } from '../store/catalog.ts';
import type { CheckedSource } from '../store/snapshot-writer.ts';
import { SourceMonitor, stampsOf } from '../workspace/files/changes.ts';
import { isCode, isDocument, isInput, unsupportedLanguage } from '../workspace/files/kinds.ts';
import { otherPackagesGaps } from '../workspace/files/other-packages.ts';
import { textKindOf } from '../workspace/files/texts.ts';
import { sourceCount } from '../workspace/files/tree.ts';
import { fromFolder, type GitState, gitState, prefixOf } from '../workspace/git/git.ts';
import { worktreeOf } from '../workspace/git/worktree.ts';
import { lastFetch } from '../workspace/remote/copy.ts';
import { isManualDataset } from '../workspace/scope/scope.ts';
import { type AddedSource, withAdvice } from './advice.ts';
import { type Baseline, inputsAfter, redoFor, sinceHead } from './baseline.ts';
import type { CompilerPool } from './compiler-pool.ts';
import { type DocumentSink, type Documents, loadDocuments, loadGivenDocuments } from './documents.ts';
import type { FirstExtraction } from './first/first-extraction.ts';
import type { Progress } from './progress.ts';
import { isSingleFile, withOnlyFile } from './single-file.ts';

const MAX_DIRTY_FILES = 200;

/** What to read. */
export interface ReadRequest {
  root: string;
  /** An index file, or the monitor of the folder to extract. That is a scratch checkout for a past commit. */
  source: { index: IndexSource } | FolderSource;
  origin: 'index' | 'watch' | 'history';
  /** Whether the snapshot may come before a slow indexer has run. */
  mayDefer?: boolean;
}

export interface FolderSource {
  monitor: SourceMonitor;
  past?: { git: GitState; time: number };
  /** An extraction of the whole folder that has begun already. */
  ahead?: FirstExtraction;
}

/** Where what differs from that goes: into a writer, or into an upload. */
export interface ChangeSink extends DocumentSink {
  addFile(file: ExtractedFile): Promise<void>;
}

/** What is known of a source once all of it has been read. */
export interface ReadResult {
  contents: SnapshotContents;
  checked: Omit<CheckedSource, 'root' | 'sourceKey' | 'watchedBy' | 'digests'>;
  /** The files that have no graph any more. */
  removed: string[];
  /** That of a past commit. */
  time?: number;
}

/** Reads a folder or an index file, as far as it differs from a dataset. It needs no database. */
export class SourceReader {
  constructor(
    private readonly baseline: Baseline,
    private readonly sink: ChangeSink,
    private readonly compilers: CompilerPool,
    private readonly progress: Progress,
    private readonly signal: AbortSignal,
  ) {}

  async read(request: ReadRequest): Promise<ReadResult> {
    const { root, source, origin } = request;
    const { dataset } = this.baseline;
    const started = Date.now();
    const index = 'index' in source ? source.index : undefined;
    const fetched = index ? undefined : lastFetch(root);
    const { summary, documents, inputs, git, hasEditedDocuments } = await ('index' in source
      ? this.readFile(request, source.index)
      : this.readFolder(request, source));
    const { files, nodes, edges, packages, removed } = summary;
    const isAdded = fetched !== undefined || isManualDataset(dataset.name);
    const added: AddedSource = { ...dataset, kind: fetched ? 'copy' : index ? 'file' : 'folder' };
    // The gaps in a sot.json have their advice already.
    const isIndexFile = index !== undefined && !isSingleFile(dataset.name, index.file);
    const advised = isIndexFile ? summary.gaps : withAdvice(summary.gaps, isAdded ? added : undefined);
    const cleanCommits = git.commit === null || git.dirty ? [] : [git.commit];
    return {
      removed,
      time: 'past' in source ? source.past?.time : undefined,
      contents: {
        ...git,
        worktree: worktreeOf(root)?.name ?? null,
        origin,
        files,
        nodes,
        edges,
        documents: documents.markdownFiles,
        packages,
        gaps: [...advised, ...summary.fileGaps, ...documents.gaps, ...(fetched?.gaps ?? [])],
      },
      checked: {
        file: index?.file ?? null,
        calls: index?.calls ?? null,
        address: fetched?.address ?? null,
        fetchedBy: fetched?.by ?? null,
        // As with any other source, the run's own time does not add to the age.
        fetchedAt: fetched ? fetched.time + (Date.now() - started) : null,
        // Those of a stranger's clone are not the user's.
        policies: (!fetched && policyText(root)) || null,
        inputs: new Map([...inputs, ...documents.hashes, ...stampsOf(summary.inputs, started)]),
        incrementalState: summary.incrementalState ?? null,
        commits: { cleanCommits, exactCommits: hasEditedDocuments ? [] : cleanCommits },
      },
    };
  }

  private async readFile(request: ReadRequest, index: IndexSource): Promise<Read> {
    const { dataset } = this.baseline;
    if (!isSingleFile(dataset.name, index.file)) return this.readIndex(request.root, index);
    return withOnlyFile(dataset, index.file, async (root) => {
      const monitor = new SourceMonitor(root);
      const read = await this.readFolder({ ...request, root }, { monitor }).finally(() => this.compilers.drop(root));
      // The copy is about to go, so it is the original that is checked from now on.
      return { ...read, summary: { ...read.summary, inputs: [index.file] } };
    });
  }

  private async readIndex(root: string, index: IndexSource): Promise<Read> {
    const git = await gitState(root);
    const summary = await extractInThread({ index }, this.baseline.datasetState.digests, this.take);
    return {
      summary,
      documents: await loadGivenDocuments(this.baseline, this.sink, this.signal, summary.texts),
      hasEditedDocuments: false,
      inputs: new Map(),
      git: stateOf(root, git, [], (file) => isOwnInput(file) || unsupportedLanguage(file) !== undefined),
    };
  }

  private async readFolder(
    { root, origin, mayDefer }: ReadRequest,
    { monitor, past, ahead }: FolderSource,
  ): Promise<Read> {
    // The inputs are hashed before the compiler reads them, so an edit in between shows as stale and never as fresh.
    const reading = await (ahead?.reading ?? monitor.readSettled());
    this.progress.files = sourceCount(reading.tree);
    const { datasetState } = this.baseline;
    const since = await sinceHead(datasetState, this.baseline.head, reading);
    const source = { tree: reading.tree, since, mayDefer, redo: redoFor(datasetState, reading, origin === 'index') };
    const onStep = (step: string): void => {
      this.progress.step = step;
    };
    const extraction =
      ahead?.replay(this.take, onStep) ??
      this.compilers.extract({ source, known: datasetState.digests }, this.take, onStep);
    const loading = loadDocuments(this.baseline, this.sink, this.signal, reading);
    const work = [extraction, loading, past?.git ?? gitState(root)] as const;
    // All must be over before a failure lets go of the lease.
    await Promise.allSettled(work);
    const [summary, documents, git] = await Promise.all(work);
    const saved = past ? [] : monitor.savedSince(reading);
    const changed = [...git.changed, ...saved];
    const prefix = prefixOf(root);
    const untracked = new Set([...reading.tree.untracked].map((file) => prefix + file));
    const isRead = (file: string): boolean => summary.inputs.some((input) => input.endsWith(`/${file}`));
    return {
      summary: { ...summary, gaps: [...summary.gaps, ...otherPackagesGaps(reading.tree)] },
      documents,
      hasEditedDocuments: changed.some(
        (file) => !isCode(file) && textKindOf(file) !== undefined && (isDocument(file) || !untracked.has(file)),
      ),
      inputs: inputsAfter(reading, saved, summary.hasReadAll === true),
      git: stateOf(root, git, saved, (file) => isOwnInput(file) || isRead(file)),
    };
  }

  private readonly take = async (file: ExtractedFile): Promise<void> => {
    const { progress } = this;
    this.signal.throwIfAborted();
    progress.phase = 'indexing';
    progress.step = null;
    progress.files = Math.max(progress.files, ++progress.extracted);
    if (file.parts === undefined) progress.loaded++;
    else await this.sink.addFile(file);
  };
}

interface Read {
  summary: Extracted;
  documents: Documents;
  /** Whether any text file that is not code differs from the commit's. */
  hasEditedDocuments: boolean;
  inputs: Map<string, string>;
  git: Pick<SnapshotContents, 'commit' | 'branch' | 'dirty' | 'dirtyFiles'>;
}

function stateOf(root: string, git: GitState, saved: string[], matters: (file: string) => boolean): Read['git'] {
  const { commit, branch, changed } = git;
  const files = commit === null ? [] : [...new Set([...fromFolder(root, changed), ...saved])];
  const dirty = commit !== null && [...changed, ...saved].some(matters);
  return { commit, branch, dirty, dirtyFiles: files.sort().slice(0, MAX_DIRTY_FILES) };
}

function isOwnInput(file: string): boolean {
  return isInput(file) || /\.(lodeignore|gitmodules)$/.test(file);
}
