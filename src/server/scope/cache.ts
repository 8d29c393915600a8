import { LRUCache } from 'lru-cache';
import { readMarks } from '../../store/catalog.ts';
import type { SnapshotCache } from '../../store/reader.ts';
import type { CorpusCache } from '../../store/search-corpus.ts';
import type { Store } from '../../store/store.ts';
import { localDataset } from '../../workspace/scope/scope.ts';
import { type AnsweringDataset, type ScopeChoice, selectAnswering } from './dataset.ts';
import type { SelectedSnapshot } from './snapshot.ts';

const KEPT = 64;

/**
 * What each scope stood for when it was last read. Another service may have changed that since, so it is only a guess:
 * an operation starts on it, which saves waiting for the catalog, and runs again if it was wrong.
 */
export class ScopeCache {
  private readonly datasets = new LRUCache<string, AnsweringDataset>({ max: KEPT });
  private readonly past = new LRUCache<string, SelectedSnapshot>({ max: KEPT });

  constructor(
    private readonly store: Store,
    private readonly snapshotCaches = new LRUCache<string, SnapshotCache & CorpusCache>({
      max: 2 * KEPT,
      memoMethod: () => ({}),
    }),
  ) {}

  /** For another view of the catalog. What is known of a snapshot is the same for all. */
  of(store: Store): ScopeCache {
    return new ScopeCache(store, this.snapshotCaches);
  }

  guess({ project, dataset }: ScopeChoice): AnsweringDataset | undefined {
    return this.datasets.get(keyOf(project, dataset));
  }

  /** The dataset with its true head. It is the very object that `guess` gave, if that was right. */
  async read(choice: ScopeChoice): Promise<AnsweringDataset> {
    const found = await selectAnswering(this.store, choice);
    const last = this.guess(choice);
    const dataset = last && stateOf(last) === stateOf(found) ? last : found;
    this.datasets.set(keyOf(choice.project, choice.dataset), dataset);
    return dataset;
  }

  /** A past snapshot that was asked for by its number before. `confirm` tells whether the guess was right. */
  guessPast({ project, dataset, at }: ScopeChoice): SelectedSnapshot | undefined {
    return this.past.get(keyOf(project, dataset ?? localDataset(), at));
  }

  /** Only a choice that spells out the project, dataset and number means the same for as long as the snapshot lasts. */
  notePast({ project, dataset, at }: ScopeChoice, selected: SelectedSnapshot): void {
    const key = numberedKey(selected);
    if (selected.isPast && key === keyOf(project, dataset ?? localDataset(), at)) this.past.set(key, selected);
  }

  /** Whether a snapshot is still there, and still as it was selected. */
  async confirm(selected: SelectedSnapshot): Promise<boolean> {
    const { dataset, snapshot } = selected;
    const marks = await readMarks(this.store, dataset, snapshot);
    const holds = marks?.pinned === snapshot.pinned && marks.invalidated === snapshot.invalidated;
    if (!holds) this.past.delete(numberedKey(selected));
    return holds;
  }

  cacheOf({ dataset, snapshot }: SelectedSnapshot): SnapshotCache & CorpusCache {
    return this.snapshotCaches.memo(keyOf(dataset.scope, snapshot.number, snapshot.time));
  }
}

function keyOf(...parts: unknown[]): string {
  return JSON.stringify(parts);
}

function numberedKey({ dataset, snapshot }: SelectedSnapshot): string {
  return keyOf(dataset.project, dataset.name, String(snapshot.number));
}

function stateOf({ scope, root, head, checkedAt }: AnsweringDataset): string {
  return keyOf(scope, root, checkedAt, head?.number, head?.time, head?.pinned, head?.invalidated);
}
