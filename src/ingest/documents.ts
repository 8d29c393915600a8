import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { slices } from '../core/collections.ts';
import type { Document } from '../core/graph/document.ts';
import type { Gap } from '../core/graph/gaps.ts';
import type { TextFile } from '../core/graph/mentions.ts';
import { extractSections } from '../extract/markdown/document.ts';
import { readTextFile, textFilesOf } from '../extract/texts/text-file.ts';
import type { SnapshotWriter } from '../store/snapshot-writer.ts';
import { documentOfInput, MENTIONS_VERSION, type SourceState, textInput } from '../workspace/files/changes.ts';
import { readDocument } from '../workspace/files/document.ts';
import { isCode, isDocument } from '../workspace/files/kinds.ts';
import type { Baseline } from './baseline.ts';

const BATCH_FILES = 500;
const BATCH_SECTIONS = 2000;
const BATCH_CHARACTERS = 8 * 2 ** 20;

export type DocumentSink = Pick<SnapshotWriter, 'writeDocuments' | 'stageDocuments'>;

/** All the text files of the next snapshot, including those that were not read again. */
export interface Documents {
  /** The inputs that turned out to differ from those that were listed. */
  hashes: Map<string, string>;
  markdownFiles: number;
  gaps: Gap[];
}

/** Gives `sink` the text files of a folder that differ from the baseline. */
export async function loadDocuments(
  { datasetState, head }: Baseline,
  sink: DocumentSink,
  signal: AbortSignal,
  { tree, inputs }: SourceState,
): Promise<Documents> {
  const files = textFilesOf(tree);
  const inputOf = (file: string): string => (isCode(file) || isDocument(file) ? file : textInput(file));
  const isSame = (name: string): boolean => datasetState.inputs.get(name) === inputs.get(name);
  // An overlay on an invalidated snapshot starts without an incremental state.
  const isTrusted =
    (datasetState.incrementalState ?? datasetState.newest) &&
    !datasetState.newest?.invalidated &&
    isSame(MENTIONS_VERSION[0]);
  const changed = files.filter((file) => !isTrusted || !isSame(inputOf(file)));
  const earlier = changed.length < files.length ? await head.gaps() : [];
  const isOfText = ({ code, file = '' }: Gap): boolean =>
    code === 'unread_document' || (code === 'extraction_failed' && !isCode(file));
  const gaps = new Map(earlier.filter(isOfText).map((gap) => [gap.file, gap]));
  const hashes = new Map<string, string>();

  function* read(): Generator<Document> {
    for (const file of changed) {
      const content = readDocument(path.join(tree.root, file));
      const { gap: ofText, ...text } = readTextFile(tree, file, content);
      const { sections = [], gap = ofText } = isDocument(file) ? extractSections(file, content) : {};
      // The compiler may have read another text of a source, which `savedSince` finds out.
      if (!isCode(file) && !inputs.get(inputOf(file))?.startsWith(content.hash))
        hashes.set(inputOf(file), content.hash);
      if (gap) gaps.set(file, gap);
      else gaps.delete(file);
      yield { ...text, sections };
    }
  }
  await writeAll(read(), removedFrom(datasetState, files), sink, signal);
  return { hashes, markdownFiles: tree.documents.length, gaps: files.flatMap((file) => gaps.get(file) ?? []) };
}

/** The same for an index file. Only a sot.json of ours has texts. */
export async function loadGivenDocuments(
  { datasetState }: Baseline,
  sink: DocumentSink,
  signal: AbortSignal,
  texts: readonly TextFile[] = [],
): Promise<Documents> {
  const files = texts.map(({ file }) => file);
  const documents = texts.map((text) => ({ ...text, sections: [] }));
  await writeAll(documents, removedFrom(datasetState, files), sink, signal);
  return { hashes: new Map(files.map((file) => [textInput(file), 'given'])), markdownFiles: 0, gaps: [] };
}

function removedFrom({ inputs }: Baseline['datasetState'], files: readonly string[]): string[] {
  const kept = new Set(files);
  const before = [...inputs.keys()].flatMap(
    (name) => documentOfInput(name) ?? (isCode(name) && !path.isAbsolute(name) ? name : []),
  );
  return [...new Set(before)].filter((file) => file !== '' && !kept.has(file));
}

async function writeAll(
  documents: Iterable<Document>,
  removed: readonly string[],
  sink: DocumentSink,
  signal: AbortSignal,
): Promise<void> {
  let [batch, sections, characters]: [Document[], number, number] = [[], 0, 0];
  for (const document of documents) {
    if (batch.length >= BATCH_FILES || sections >= BATCH_SECTIONS || characters >= BATCH_CHARACTERS) {
      await sink.writeDocuments(batch, []);
      [batch, sections, characters] = [[], 0, 0];
    }
    batch.push(document);
    sections += document.sections.length;
    characters += document.text?.length ?? 0;
    // Files are parsed on the service's thread, which has queries to answer too.
    await nextTurn();
    signal.throwIfAborted();
  }
  const [someRemoved = [], ...moreRemoved] = slices(removed, BATCH_FILES);
  for (const slice of moreRemoved) await sink.writeDocuments([], slice);
  await sink.stageDocuments(batch, someRemoved);
}
