import { LRUCache } from 'lru-cache';
import { readMarks } from '../../store/catalog.ts';
import type { SnapshotCache } from '../../store/reader.ts';
import type { CorpusCache } from '../../store/search-corpus.ts';
import type { Store } from '../../store/store.ts';
import { localDataset } from '../../workspace/scope/scope.ts';
import type { Selected } from './moments.ts';
import { type Answering, type ScopeChoice, selectAnswering } from './select.ts';

const KEPT = 64;

/**
 * What each scope stood for when it was last read. Another service may have changed that since, so it is only a guess:
 * an operation starts on it, which saves waiting for the catalog, and runs again if it was wrong.
 */
export class Heads {
  private readonly datasets = new LRUCache<string, Answering>({ max: KEPT });
  private readonly past = new LRUCache<string, Selected>({ max: KEPT });

  constructor(
    private readonly store: Store,
    private readonly memories = new LRUCache<string, SnapshotCache & CorpusCache>({
      max: 2 * KEPT,
      memoMethod: () => ({}),
    }),
  ) {}

  /** For another view of the catalog. What is known of a snapshot is the same for all. */
  of(store: Store): Heads {
    return new Heads(store, this.memories);
  }

  guess({ project, dataset }: ScopeChoice): Answering | undefined {
    return this.datasets.get(keyOf(project, dataset));
  }

  /** The dataset with its true head. It is the very object that `guess` gave, if that was right. */
  async read(choice: ScopeChoice): Promise<Answering> {
    const found = await selectAnswering(this.store, choice);
    const last = this.guess(choice);
    const dataset = last && stateOf(last) === stateOf(found) ? last : found;
    this.datasets.set(keyOf(choice.project, choice.dataset), dataset);
    return dataset;
  }

  /** A past snapshot that was asked for by its number before. `confirm` tells whether the guess was right. */
  guessPast({ project, dataset, at }: ScopeChoice): Selected | undefined {
    return this.past.get(keyOf(project, dataset ?? localDataset(), at));
  }

  /** Only a choice that spells out the project, dataset and number means the same for as long as the snapshot lasts. */
  notePast({ project, dataset, at }: ScopeChoice, selected: Selected): void {
    const key = numberedKey(selected);
    if (selected.isPast && key === keyOf(project, dataset ?? localDataset(), at)) this.past.set(key, selected);
  }

  /** Whether a snapshot is still there, and still as it was selected. */
  async confirm(selected: Selected): Promise<boolean> {
    const { dataset, snapshot } = selected;
    const marks = await readMarks(this.store, dataset, snapshot);
    const holds = marks?.pinned === snapshot.pinned && marks.invalidated === snapshot.invalidated;
    if (!holds) this.past.delete(numberedKey(selected));
    return holds;
  }

  memoryOf({ dataset, snapshot }: Selected): SnapshotCache & CorpusCache {
    return this.memories.memo(keyOf(dataset.scope, snapshot.number, snapshot.time));
  }
}

function keyOf(...parts: unknown[]): string {
  return JSON.stringify(parts);
}

function numberedKey({ dataset, snapshot }: Selected): string {
  return keyOf(dataset.project, dataset.name, String(snapshot.number));
}

function stateOf({ scope, root, head, checkedAt }: Answering): string {
  return keyOf(scope, root, checkedAt, head?.number, head?.time, head?.pinned, head?.invalidated);
}
