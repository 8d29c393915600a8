import path from 'node:path';
import type { Reindex } from '../extract/indexers/run.ts';
import type { PreviousRun } from '../extract/thread.ts';
import type { DatasetKey } from '../store/catalog.ts';
import type { Head } from '../store/head.ts';
import type { DatasetState } from '../store/lease.ts';
import { changedFiles, documentOfInput, SAVED, type SourceState } from '../workspace/files/changes.ts';
import { isInstalled } from '../workspace/files/installed.ts';
import { isSetting } from '../workspace/files/kinds.ts';

/** What a dataset holds so far. A run compares its source with this, and extracts only what differs. */
export interface Baseline {
  dataset: DatasetKey;
  datasetState: Pick<DatasetState, 'digests' | 'inputs' | 'incrementalState'> & {
    newest: { invalidated: string | null } | null;
  };
  head: Pick<Head, 'texts' | 'readAhead' | 'gaps'>;
}

/** Like `SAVED`, if the compiler was reading all files just then. Other files may have been extracted against either text. */
const SAVED_WHILE_READ = 'changing while read';

/** Past this share of the scripts, comparing their versions is no quicker than extracting all. */
const MOST = 0.5;
const FEW = 50;

/** What lets a run extract less than everything, unless the head is not to be trusted. */
export async function sinceHead(
  datasetState: Baseline['datasetState'],
  head: Baseline['head'],
  { tree, inputs }: SourceState,
): Promise<PreviousRun | undefined> {
  const { incrementalState, newest, inputs: before } = datasetState;
  if (!incrementalState || newest?.invalidated) return undefined;
  const changed = changedFiles(before, inputs).filter((name) => documentOfInput(name) === undefined);
  // The extractor compares the files with absolute paths by itself, unless it cannot know what it read.
  const isSweeping = (file: string): boolean =>
    path.isAbsolute(file) ? before.get(file) === SAVED : isSetting(file) || isInstalled(file);
  const scripts = new Set(tree.scripts);
  const edited = changed.filter((file) => scripts.has(file) && before.has(file));
  if (changed.some(isSweeping) || edited.length > Math.max(FEW, MOST * scripts.size)) return { incrementalState };
  const texts = await head.texts(edited.filter((file) => before.get(file) !== SAVED_WHILE_READ));
  head.readAhead(edited);
  return { incrementalState, edited: new Map(edited.map((file) => [file, texts.get(file) ?? null])) };
}

/** Someone who asks for an index of a folder that has not changed has mended something else, or distrusts what is there. */
export function redoFor(
  { newest, inputs: before }: Baseline['datasetState'],
  { inputs }: SourceState,
  isAsked: boolean,
): Reindex | undefined {
  if (newest?.invalidated) return 'all';
  const hasChanged = newest && changedFiles(before, inputs).some((file) => !path.isAbsolute(file));
  return isAsked && !hasChanged ? 'failed' : undefined;
}

/** The inputs to record for a run, during which the `saved` scripts were written. */
export function inputsAfter(
  { inputs }: SourceState,
  saved: readonly string[],
  hasReadAll: boolean,
): Map<string, string> {
  return new Map([...inputs, ...saved.map((file) => [file, hasReadAll ? SAVED_WHILE_READ : SAVED] as const)]);
}
