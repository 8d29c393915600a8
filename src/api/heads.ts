import { LRUCache } from 'lru-cache';
import type { Dataset } from '../store/catalog.ts';
import type { SnapshotMemory } from '../store/reader.ts';
import type { Store } from '../store/store.ts';
import { type ScopeChoice, selectDataset } from './select.ts';

export interface Head {
  dataset: Dataset;
  memory: SnapshotMemory;
}

/**
 * The head that each scope had when it was last read. Another service may have moved it since, so it is only a guess:
 * an operation starts on it while the catalog is read, which saves a round trip, and runs again if it was wrong.
 */
export class Heads {
  private readonly known = new LRUCache<string, Head>({ max: 64 });

  constructor(private readonly store: Store) {}

  guess(choice: ScopeChoice): Head | undefined {
    return this.known.get(keyOf(choice));
  }

  /** The true head. It is the very object that `guess` gave, if that was right. */
  async read(choice: ScopeChoice): Promise<Head> {
    const dataset = await selectDataset(this.store, choice);
    const last = this.guess(choice);
    const head = last && stateOf(last.dataset) === stateOf(dataset) ? last : { dataset, memory: {} };
    this.known.set(keyOf(choice), head);
    return head;
  }
}

function keyOf({ project, dataset }: ScopeChoice): string {
  return JSON.stringify([project, dataset]);
}

function stateOf({ scope, head, checkedAt }: Dataset): string {
  return `${scope} ${head?.number} ${head?.time} ${checkedAt}`;
}
