import { LRUCache } from 'lru-cache';
import type { SourceCheck } from '../query/view.ts';
import { type Dataset, isLocal, readInputs, type Snapshot } from '../store/catalog.ts';
import { noteStale } from '../store/journal.ts';
import type { Store } from '../store/store.ts';
import type { SourceMonitor } from '../workspace/files/changes.ts';
import { howToRefetch } from './advice.ts';
import { SourceChecker } from './source-check.ts';

const FRESH_MS = 5000;
const ACCEPTABLE_MS = 30_000;
const KEPT = 32;

/** Compares snapshots with the folders that they came from. */
export class Monitors {
  private readonly inputs = new LRUCache<string, Map<string, string>>({ max: KEPT });
  /** By scope and snapshot, the storing of its ContextStale event. */
  private readonly staleEvents = new LRUCache<string, Promise<void>>({ max: 256 });

  constructor(
    private readonly store: Store,
    private readonly checker = new SourceChecker(),
  ) {}

  of(root: string): SourceMonitor {
    return this.checker.of(root);
  }

  /** Tells how far the newest snapshot can be trusted, and stores an event when it is first found behind its source. */
  async checkHead(dataset: Dataset & { head: Snapshot; standsInFor?: string }): Promise<SourceCheck> {
    const { head, scope, standsInFor } = dataset;
    const check = await this.freshness(dataset, head);
    if (check.freshness === 'STALE_WITH_RISK' && standsInFor === undefined) {
      const key = `${scope} ${head.number}`;
      const files = check.gaps.flatMap(({ file }) => file ?? []);
      // The answer does not depend on the event, so it must not fail when a full disk refuses the event.
      const storing =
        this.staleEvents.get(key) ??
        noteStale(this.store, dataset, head.number, files).catch(() => void this.staleEvents.delete(key));
      this.staleEvents.set(key, storing);
      await storing;
    }
    return head.invalidated === null ? check : { ...check, freshness: 'STALE_WITH_RISK' };
  }

  /** A folder on this machine is checked on every query, so an answer just after an edit is never fresh. */
  async freshness(dataset: Dataset & { standsInFor?: string }, snapshot: Snapshot): Promise<SourceCheck> {
    if (snapshot.number !== dataset.head?.number) return { freshness: 'STALE', gaps: [] };
    if (!isLocal(dataset)) {
      const age = Date.now() - (dataset.fetchedAt ?? dataset.checkedAt ?? snapshot.time);
      const freshness = age < FRESH_MS ? 'FRESH' : age <= ACCEPTABLE_MS ? 'ACCEPTABLE' : 'STALE';
      const isOldCopy = dataset.address && freshness !== 'FRESH';
      return { freshness, gaps: isOldCopy ? [{ code: 'not_refetched', message: howToRefetch(dataset) }] : [] };
    }
    const key = `${dataset.scope} ${dataset.checkedAt}`;
    const indexed = this.inputs.get(key) ?? (await readInputs(this.store, dataset));
    this.inputs.set(key, indexed);
    return this.checker.compare(dataset, indexed);
  }
}
