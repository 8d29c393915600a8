import PQueue from 'p-queue';
import type { Versioned } from '../../core/records/memory.ts';
import { readCounts } from '../../store/journal.ts';
import { readChanges } from '../../store/memory-records.ts';
import type { Store } from '../../store/store.ts';

/**
 * A project's records with all their versions, as the service last read them. They are few beside its code, so questions
 * are answered from here, after one read to see whether any service has changed them.
 */
export class RecordCache {
  /** By the keys that `vectors.ts` gives them. */
  readonly vectors = new Map<string, Float32Array>();
  private readonly versions = new Map<string, Versioned>();
  private readonly turns = new PQueue({ concurrency: 1 });
  private known = { epoch: '', changes: 0 };
  private all: readonly Versioned[] = [];

  constructor(
    private readonly store: Store,
    readonly project: string,
  ) {}

  async read(): Promise<readonly Versioned[]> {
    const { epoch = '', changes = 0 } = (await readCounts(this.store, this.project)) ?? {};
    if (changes === 0) return [];
    const isBehind = (): boolean => epoch !== this.known.epoch || changes > this.known.changes;
    if (isBehind()) await this.turns.add(async () => isBehind() && this.catchUp());
    return this.all;
  }

  private async catchUp(): Promise<void> {
    const { records, ...known } = await readChanges(this.store, this.project, this.known);
    if (known.epoch !== this.known.epoch) for (const map of [this.versions, this.vectors]) map.clear();
    for (const record of records) this.versions.set(`${record.key} ${record.since}`, record);
    [this.known, this.all] = [known, [...this.versions.values()]];
  }
}
