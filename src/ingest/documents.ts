import { setImmediate as nextTurn } from 'node:timers/promises';
import { slices } from '../core/collections.ts';
import type { Document } from '../core/graph/document.ts';
import type { Gap } from '../core/graph/gaps.ts';
import { extractDocument } from '../extract/markdown/document.ts';
import type { SnapshotWriter } from '../store/snapshot-writer.ts';
import { isDocumentInput, type SourceState } from '../workspace/files/changes.ts';
import type { Baseline } from './baseline.ts';

const BATCH_FILES = 500;
const BATCH_SECTIONS = 2000;

export type DocumentSink = Pick<SnapshotWriter, 'writeDocuments' | 'stageDocuments'>;

/** All the Markdown files of the next snapshot, including those that were not read again. */
export interface Documents {
  /** Of the bytes that each one's sections came from. */
  hashes: Map<string, string>;
  gaps: Gap[];
}

/** Gives `sink` the Markdown files that differ from the baseline. Without a folder, all of them are removed. */
export async function loadDocuments(
  { datasetState, head }: Baseline,
  sink: DocumentSink,
  signal: AbortSignal,
  reading?: SourceState,
): Promise<Documents> {
  const { root = '', documents: files = [] } = reading?.tree ?? {};
  const hashes = new Map(files.map((file) => [file, reading?.inputs.get(file) as string]));
  // An overlay on an invalidated snapshot starts without an incremental state.
  const isTrusted = (datasetState.incrementalState ?? datasetState.newest) && !datasetState.newest?.invalidated;
  const changed = files.filter((file) => !isTrusted || datasetState.inputs.get(file) !== hashes.get(file));
  const removed = [...datasetState.inputs.keys()].filter((file) => isDocumentInput(file) && !hashes.has(file));
  const earlier = changed.length < files.length ? await head.gaps() : [];
  const gaps = new Map(earlier.filter(({ code }) => code === 'unread_document').map((gap) => [gap.file, gap]));

  let [batch, sections]: [Document[], number] = [[], 0];
  for (const file of changed) {
    if (batch.length >= BATCH_FILES || sections >= BATCH_SECTIONS) {
      await sink.writeDocuments(batch, []);
      [batch, sections] = [[], 0];
    }
    // Files are parsed on the service's thread, which has queries to answer too.
    await nextTurn();
    signal.throwIfAborted();
    const { hash, gap, ...document } = extractDocument(root, file);
    hashes.set(file, hash);
    if (gap) gaps.set(file, gap);
    else gaps.delete(file);
    batch.push(document);
    sections += document.sections.length;
  }
  const [someRemoved = [], ...moreRemoved] = slices(removed, BATCH_FILES);
  for (const slice of moreRemoved) await sink.writeDocuments([], slice);
  await sink.stageDocuments(batch, someRemoved);
  return { hashes, gaps: files.flatMap((file) => gaps.get(file) ?? []) };
}
