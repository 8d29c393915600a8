import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { LodeError } from '../base/errors.ts';
import type { Gap } from '../graph/gaps.ts';
import type { SourceCheck } from '../query/view.ts';
import { sourceKey } from '../scope/scope.ts';
import { changedFiles, SourceMonitor, stampsOf } from '../source/changes.ts';
import { type Dataset, readInputs, type Snapshot } from '../store/catalog.ts';
import type { Store } from '../store/store.ts';

const FRESH_MS = 5000;
const ACCEPTABLE_MS = 30_000;
const KEPT = 32;

/** Compares snapshots with the folders that they came from. */
export class Monitors {
  private readonly monitors = new LRUCache<string, SourceMonitor>({
    max: KEPT,
    memoMethod: (root) => new SourceMonitor(root),
  });
  private readonly inputs = new LRUCache<string, Map<string, string>>({ max: KEPT });

  constructor(private readonly store: Store) {}

  of(root: string): SourceMonitor {
    return this.monitors.memo(root);
  }

  /** A folder on this machine is checked on every query, so an answer just after an edit is never fresh. */
  async freshness(dataset: Dataset, snapshot: Snapshot): Promise<SourceCheck> {
    if (snapshot.number !== dataset.head?.number) return { freshness: 'STALE', gaps: [] };
    if (dataset.sourceKey !== sourceKey(dataset.root)) {
      const age = Date.now() - (dataset.checkedAt ?? snapshot.time);
      return { freshness: age < FRESH_MS ? 'FRESH' : age <= ACCEPTABLE_MS ? 'ACCEPTABLE' : 'STALE', gaps: [] };
    }
    const key = `${dataset.scope} ${dataset.checkedAt}`;
    const indexed = this.inputs.get(key) ?? (await readInputs(this.store, dataset));
    this.inputs.set(key, indexed);
    try {
      // What the extraction reported by itself has absolute paths.
      const stamps = stampsOf([...indexed.keys()].filter((file) => path.isAbsolute(file)));
      const now = dataset.file ? stamps : new Map([...(await this.of(dataset.root).read()).inputs, ...stamps]);
      const base = dataset.file ? path.dirname(dataset.file) : dataset.root;
      const changed = changedFiles(indexed, now).map((file) =>
        path.isAbsolute(file) ? path.relative(base, file) : file,
      );
      const fix = dataset.file
        ? `Make ${path.basename(dataset.file)} again if need be, then run: lode index`
        : 'Run: lode index';
      const gaps = changed.map(
        (file): Gap => ({ code: 'stale', file, message: `${file} has changed since it was indexed. ${fix}` }),
      );
      return { freshness: gaps.length === 0 ? 'FRESH' : 'STALE_WITH_RISK', gaps };
    } catch (error) {
      if (!(error instanceof LodeError)) throw error;
      return {
        freshness: 'STALE_WITH_RISK',
        gaps: [{ code: 'stale', message: `The source cannot be checked: ${error.message}` }],
      };
    }
  }
}
