import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { slices } from '../core/collections.ts';
import { LodeError } from '../core/errors.ts';
import {
  type Base,
  type DatasetKey,
  hiddenKey,
  projectLabel,
  removedMeanwhile,
  type Snapshot,
  type SnapshotRow,
  scopesOf,
  snapshotOf,
} from './catalog.ts';
import { OPEN } from './facts.ts';
import { dropRecords } from './journal.ts';
import type { RunStatement } from './statements.ts';
import { int, type Store } from './store.ts';

const LEASE_MS = 10_000;
const RENEW_MS = 2000;
const POLL_MS = 100;
const UNDO_PAGE = 200_000;
const UNDO_BATCH = 5000;

/** What `cypher/store/parts/state.cypher` gives. */
interface StateRow {
  head: number;
  unpublished: boolean;
  digests: string | null;
  inputs: string | null;
  /** The stored name of the incremental state. */
  ledger: Int8Array | null;
  sourceKey: string;
  watchedBy: string | null;
  base: Base | null;
  hasPendingBodies: boolean;
  newest: SnapshotRow | null;
}

/** How a dataset stood when its lease was taken. Before its first snapshot, an overlay stands where its base does. */
export interface DatasetState {
  newest: Snapshot | null;
  /** The digest of each file's graph. */
  digests: ReadonlyMap<string, string>;
  /** The hash of each file that it was made from. */
  inputs: ReadonlyMap<string, string>;
  /** The extractor's own notes. */
  incrementalState: Uint8Array | null;
  sourceKey: string;
  watchedBy: string | null;
  /** Whether some Calls and Values of its first snapshot were still to be loaded. */
  hasPendingBodies: boolean;
}

/** The right to write one dataset. It lives in the database, so it holds among services, and outlasts no dead one. */
export class Lease {
  head = 0;
  datasetState!: DatasetState;
  private readonly renewal: NodeJS.Timeout;

  /** Waits for the lease, and undoes whatever an earlier writer left beyond the head. */
  static async take(store: Store, dataset: DatasetKey, signal?: AbortSignal): Promise<Lease> {
    const holder = randomUUID();
    for (;;) {
      const [row] = await store.write((run) =>
        run<{ datasetState: StateRow | null }>('ingest/write/take-lease', {
          scope: dataset.scope,
          holder,
          leaseMs: int(LEASE_MS),
        }),
      );
      if (!row) throw removedMeanwhile(dataset);
      if (row.datasetState) {
        const lease = new Lease(store, dataset, holder);
        try {
          store.snapshotFiles?.outdate(dataset);
          lease.setState(row.datasetState);
          if (row.datasetState.unpublished) await lease.undoBeyond(lease.head);
          return lease;
        } catch (error) {
          await lease.release();
          throw error;
        }
      }
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Holds the lease for as long as `work` takes. `signal` ends only the wait for it. */
  static async hold<T>(
    store: Store,
    dataset: DatasetKey,
    signal: AbortSignal,
    work: (lease: Lease) => Promise<T>,
  ): Promise<T> {
    const lease = await Lease.take(store, dataset, signal);
    try {
      return await work(lease);
    } finally {
      await lease.release();
    }
  }

  private constructor(
    readonly store: Store,
    public dataset: DatasetKey,
    private readonly holder: string,
  ) {
    let isRenewing = false;
    this.renewal = setInterval(async () => {
      // Renewals would pile up before a slow Neo4j, and each would hold a connection.
      if (isRenewing) return;
      isRenewing = true;
      // A failed one needs no handling here: the next write finds the lease gone.
      await this.write(null, async () => {}).catch(() => {});
      isRenewing = false;
    }, RENEW_MS).unref();
  }

  /** Makes a dataset that has no snapshot an overlay on another's head or, without one, makes it stand alone. */
  async setBase(base: DatasetKey | undefined): Promise<void> {
    // An overlay hides facts of its base, so they must all be there.
    if (base) await this.store.bodies.load(base);
    const [row] = await this.write(null, (run) =>
      run<{ datasetState: StateRow }>('ingest/write/set-base', { base: base?.scope ?? '' }),
    );
    if (row) this.setState(row.datasetState);
  }

  /** Catches up with what its holder has published. */
  async refresh(): Promise<void> {
    const [row] = await this.write(null, (run) => run<{ datasetState: StateRow }>('ingest/write/read-state'));
    if (row) this.setState(row.datasetState);
  }

  /** Runs a transaction that commits only while the lease is held. `unpublished` is what is true of the dataset after it. */
  write<T>(unpublished: boolean | null, work: (run: RunStatement) => Promise<T>): Promise<T> {
    const { scope } = this.dataset;
    return this.store.write(async (run) => {
      const result = await work((name, parameters) => run(name, { scope, ...parameters }));
      const held = await run('ingest/write/hold-lease', {
        scope,
        holder: this.holder,
        leaseMs: int(LEASE_MS),
        unpublished,
      });
      if (held.length === 0)
        throw new LodeError('REFUSED', 'Another writer took this dataset over, so this run was dropped. Try again.');
      return result;
    });
  }

  /** Deletes the dataset in batches. If that is interrupted, the next writer or removal finishes it. */
  async removeDataset(): Promise<void> {
    await this.write(true, async (run) => {
      if ((await run('ingest/write/unpublish')).length === 0)
        throw new LodeError('REFUSED', `A worktree has just been laid over ${this.dataset.name}. Remove it again.`);
    });
    await this.undoBeyond(0);
    this.store.upkeep.deletions++;
    await dropRecords(this.store, this.dataset);
    await this.store.write((run) =>
      run('ingest/write/drop-dataset', { scope: this.dataset.scope, holder: this.holder }),
    );
  }

  async release(): Promise<void> {
    clearInterval(this.renewal);
    // With the database out of reach, the lease runs out by itself.
    await this.store
      .write((run) => run('ingest/write/release-lease', { scope: this.dataset.scope, holder: this.holder }))
      .catch(() => {});
  }

  private setState({ head, base, newest, digests, inputs, ledger, unpublished: _, ...rest }: StateRow): void {
    const { project, name, scope } = this.dataset;
    this.dataset = { project, name, scope, base };
    this.head = head;
    this.datasetState = {
      newest: newest && snapshotOf(newest),
      digests: new Map(JSON.parse(digests ?? '[]')),
      inputs: new Map(JSON.parse(inputs ?? '[]')),
      incrementalState: ledger && new Uint8Array(ledger),
      ...rest,
    };
  }

  private async undoBeyond(head: number): Promise<void> {
    const { dataset } = this;
    const where = {
      scope: dataset.scope,
      scopes: scopesOf(dataset),
      hiddenKey: hiddenKey(dataset),
      label: projectLabel(dataset),
      head: int(head),
    };
    for (let found = UNDO_PAGE; found === UNDO_PAGE; ) {
      const page = await this.store.read<{ element: string }>('ingest/write/find-unpublished', {
        ...where,
        limit: int(UNDO_PAGE),
      });
      for (const slice of slices(page, UNDO_BATCH)) {
        const nodes = slice.map(({ element }) => element);
        await this.write(true, (run) => run('ingest/write/undo', { ...where, nodes, open: int(OPEN) }));
      }
      found = page.length;
    }
    await this.write(false, async () => {});
  }
}
