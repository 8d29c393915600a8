import { remembered } from '../../core/collections.ts';
import { LodeError } from '../../core/errors.ts';
import { Batch } from '../batch.ts';
import { type DatasetKey, labelsOf, visibility } from '../catalog.ts';
import { OPEN } from '../facts.ts';
import { int, type Store } from '../store.ts';
import { addBodies, type PendingBodies } from './pending.ts';

/** Small enough that a question which needs another file does not wait long for its turn. */
const BATCH_FACTS = 6000;
/** Commits take turns at the dataset's lock, so a third would only wait. */
const CONCURRENT_BATCHES = 2;

/** The bodies of these files, and of the files that point at these symbols or have variables of these names. */
export type WantedBodies = 'all' | Partial<Record<'files' | 'ids' | 'variables', readonly string[]>>;

export interface BodyProgress {
  project: string;
  dataset: string;
  files: number;
  left: number;
}

type Listed = [element: string, facts: number];

/**
 * Loads the Calls and Values that a first snapshot set aside. They wait in the database, and one transaction turns a
 * file's into nodes. So a kill loses none, any service can go on, and no lease is needed.
 */
export class Bodies {
  /** By element id, those that this process is loading just now. */
  private readonly underWay = new Map<string, Promise<unknown>>();
  /** By scope. */
  private readonly wholeLoads = new Map<string, { progress: BodyProgress; done: Promise<void> }>();
  /** Which loads are refused. */
  private refused: 'none' | 'whole' | 'all' = 'none';

  constructor(private readonly store: Store) {}

  /** The datasets that this process is loading. */
  get loading(): BodyProgress[] {
    return [...this.wholeLoads.values()].map(({ progress }) => progress).filter(({ left }) => left > 0);
  }

  /** How many files' bodies are still to be loaded. */
  async count(dataset: DatasetKey): Promise<number> {
    return (await this.list(dataset, 'all')).length;
  }

  /** Resolves once they are stored. A few go ahead of the rest. */
  async load(dataset: DatasetKey, wanted: WantedBodies = 'all'): Promise<void> {
    const { wholeLoads } = this;
    const progress = { project: dataset.project, dataset: dataset.name, files: 0, left: 0 };
    if (wanted !== 'all') return this.loadNow(dataset, wanted, progress);
    // One that is under way may have begun before the snapshot was published.
    await wholeLoads.get(dataset.scope)?.done;
    await remembered(wholeLoads, dataset.scope, () => ({
      progress,
      done: this.loadNow(dataset, wanted, progress).finally(() => wholeLoads.delete(dataset.scope)),
    })).done;
  }

  /** Those of these symbols that only seem unused, as a body that is still to be loaded points at them. */
  async pointedAt({ scope }: DatasetKey, ids: readonly string[]): Promise<Set<string>> {
    const [row] = await this.store.read<{ ids: string[] }>(
      'store/bodies/targets',
      { scope, ids },
      { fromLeader: true },
    );
    return new Set(row?.ids);
  }

  /** Ends the loads of whole datasets after the batches that are under way. */
  stopBackground(): void {
    this.refused = 'whole';
  }

  /** Ends the others too. */
  async close(): Promise<void> {
    this.refused = 'all';
    await Promise.allSettled([...[...this.wholeLoads.values()].map(({ done }) => done), ...this.underWay.values()]);
  }

  private async loadNow(dataset: DatasetKey, wanted: WantedBodies, progress: BodyProgress): Promise<void> {
    const elements = new Map<string, string>();
    const isStopped = (): boolean => this.refused === 'all' || (this.refused === 'whole' && wanted === 'all');
    for (let left = await this.list(dataset, wanted); left.length > 0; ) {
      Object.assign(progress, { files: progress.files || left.length, left: left.length });
      const batches = batchesOf(left);
      const failures: unknown[] = [];
      const work = async (): Promise<void> => {
        for (let batch = batches.shift(); batch && failures.length === 0 && !isStopped(); batch = batches.shift()) {
          await this.claim(batch, (own) => this.loadBatch(dataset, own, elements)).catch((error) =>
            failures.push(error),
          );
          progress.left -= batch.length;
        }
      };
      await Promise.all(Array.from({ length: CONCURRENT_BATCHES }, work));
      if (isStopped()) throw new LodeError('UNAVAILABLE', 'The service was stopped.');
      const before = left.length;
      left = await this.list(dataset, wanted);
      // A batch fails when another service or a removal takes its files, and then fewer are left.
      if (failures.length > 0 && left.length >= before) throw failures[0];
    }
  }

  /** Gives `load` those that nobody else here is loading, and waits for the others too. */
  private async claim(batch: string[], load: (own: string[]) => Promise<void>): Promise<void> {
    const { underWay } = this;
    const own = batch.filter((element) => !underWay.has(element));
    const loading = load(own).finally(() => own.map((element) => underWay.delete(element)));
    const others = batch.map((element) => underWay.get(element));
    for (const element of own) underWay.set(element, loading);
    await Promise.all([loading, Promise.allSettled(others)]);
  }

  /** `known` has the element ids of the symbols that earlier batches pointed at. */
  private async loadBatch(dataset: DatasetKey, wanted: string[], known: Map<string, string>): Promise<void> {
    const { store } = this;
    const { scope } = dataset;
    const rows = await store.read<PendingBodies & { element: string }>('store/bodies/read', {
      scope,
      elements: wanted,
    });
    if (rows.length === 0) return;
    const ids = [...new Set(rows.flatMap(({ ends }) => ends.filter((id) => !known.has(id))))];
    const [symbols] = await store.read<{ found: [string, string][] }>('ingest/write/find-shared', {
      ...visibility(dataset, 1),
      ids,
    });
    for (const [id, element] of symbols?.found ?? []) known.set(id, element);

    const batch = new Batch((id) => known.get(id));
    for (const row of rows) addBodies(batch, row);
    const facts = { ...batch.pack(labelsOf(dataset)), scope, reportElements: false, next: int(1), open: int(OPEN) };
    const elements = rows.map(({ element }) => element);
    store.checkSpace();
    await store.write(async (run) => {
      const [, [row]] = await Promise.all([
        run('ingest/write/create', facts),
        run<{ finished: number }>('store/bodies/finish', { scope, elements }),
      ]);
      if (row?.finished !== elements.length)
        throw new LodeError('CONFLICT', 'Another service loaded these calls and values first.');
    });
  }

  private async list({ scope }: DatasetKey, wanted: WantedBodies): Promise<Listed[]> {
    const { files = [], ids = [], variables = [] } = wanted === 'all' ? {} : wanted;
    const parameters = { scope, all: wanted === 'all', files, ids, variables };
    const [row] = await this.store.read<{ found: Listed[] }>('store/bodies/list', parameters, { fromLeader: true });
    return row?.found ?? [];
  }
}

function batchesOf(all: readonly Listed[]): string[][] {
  const batches: string[][] = [];
  let facts = BATCH_FACTS;
  for (const [element, size] of all) {
    if (facts + size > BATCH_FACTS) {
      batches.push([]);
      facts = 0;
    }
    batches.at(-1)?.push(element);
    facts += size;
  }
  return batches;
}
