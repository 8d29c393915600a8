import { remembered } from '../../core/collections.ts';
import type { FileGraph, Summary } from '../../core/graph/model.ts';
import type { TaskControl } from '../../core/host/lock.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { LANGUAGES } from '../languages/all.ts';
import { Mapper } from '../syntax/map.ts';
import { IndexerRun, type RunChoices } from './run.ts';
import { Warm } from './warm.ts';

/** What a run knows of one language's files besides their graphs. */
export interface LanguageState extends Summary {
  key: string;
  hasFailed: boolean;
  /** The paths of its toolchain. */
  programs: string[];
}

/**
 * Yields the files whose graphs may differ from the `earlier` run's, and returns what is known of each language, by name.
 * `kept` is what that same run left in memory, by language.
 */
export async function* extractLanguages(
  tree: SourceTree,
  earlier: Record<string, LanguageState>,
  control: TaskControl,
  choices: RunChoices = {},
  kept?: Map<string, Warm>,
): AsyncGenerator<FileGraph, Record<string, LanguageState>> {
  const all: Record<string, LanguageState> = {};
  for (const sourceSet of tree.sourceSets) {
    const { language } = sourceSet;
    const run = await IndexerRun.open(tree, sourceSet, control, choices);
    const last = earlier[language];
    if (last && !(choices.redo && last.hasFailed) && last.key === run.key()) {
      all[language] = { ...last, programs: run.programs };
      continue;
    }
    const warm = kept ? remembered(kept, language, () => new Warm()) : new Warm();
    const { files, ...state } = await run.index(warm).finally(() => kept || warm.close());
    control.onStep(`Parsing ${language}`);
    if (!last || !warm.mapper) warm.mapper = new Mapper(LANGUAGES[language]);
    yield* warm.mapper.map(files);
    all[language] = { ...state, programs: run.programs };
  }
  return all;
}

/** Runs the indexers that a run may put off, and leaves their indexes on disk for the next. */
export async function catchUpIndexers(tree: SourceTree, control: TaskControl): Promise<void> {
  for (const sourceSet of tree.sourceSets)
    if ((await LANGUAGES[sourceSet.language].indexer()).builds)
      await (await IndexerRun.open(tree, sourceSet, control, {})).index(new Warm());
}
