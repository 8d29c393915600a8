import type { FileGraph, Summary } from '../../core/graph/model.ts';
import type { TaskControl } from '../../core/host/lock.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { LANGUAGES } from '../languages/all.ts';
import { mapSources } from '../syntax/map.ts';
import { IndexerRun, type Reindex } from './run.ts';

/** What a run knows of one language's files besides their graphs. */
export interface Mapped extends Summary {
  key: string;
  hasFailed: boolean;
}

/** Yields the files of each language that has changed since the `earlier` run, and returns what is known of all, by name. */
export async function* extractLanguages(
  tree: SourceTree,
  earlier: Record<string, Mapped>,
  control: TaskControl,
  redo?: Reindex,
): AsyncGenerator<FileGraph, Record<string, Mapped>> {
  const all: Record<string, Mapped> = {};
  for (const part of tree.parts) {
    const run = await IndexerRun.open(tree, part, control, redo);
    const last = earlier[part.language];
    if (last && !(redo && last.hasFailed) && last.key === run.key()) {
      all[part.language] = last;
      continue;
    }
    const { files, ...mapped } = await run.index();
    control.onStep(`Parsing ${part.language}`);
    yield* mapSources(LANGUAGES[part.language], files);
    all[part.language] = mapped;
  }
  return all;
}
