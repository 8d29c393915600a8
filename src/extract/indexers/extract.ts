import type { FileGraph, Summary } from '../../core/graph/model.ts';
import type { TaskControl } from '../../core/host/lock.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { LANGUAGES } from '../languages/all.ts';
import { mapSources } from '../syntax/map.ts';
import { IndexerRun, type Reindex } from './run.ts';

/** What a run knows of one language's files besides their graphs. */
export interface LanguageState extends Summary {
  key: string;
  hasFailed: boolean;
  /** The paths of its toolchain. */
  programs: string[];
}

/** Yields the files of each language that has changed since the `earlier` run, and returns what is known of all, by name. */
export async function* extractLanguages(
  tree: SourceTree,
  earlier: Record<string, LanguageState>,
  control: TaskControl,
  redo?: Reindex,
): AsyncGenerator<FileGraph, Record<string, LanguageState>> {
  const all: Record<string, LanguageState> = {};
  for (const sourceSet of tree.sourceSets) {
    const run = await IndexerRun.open(tree, sourceSet, control, redo);
    const last = earlier[sourceSet.language];
    if (last && !(redo && last.hasFailed) && last.key === run.key()) {
      all[sourceSet.language] = { ...last, programs: run.programs };
      continue;
    }
    const { files, ...state } = await run.index();
    control.onStep(`Parsing ${sourceSet.language}`);
    yield* mapSources(LANGUAGES[sourceSet.language], files);
    all[sourceSet.language] = { ...state, programs: run.programs };
  }
  return all;
}
