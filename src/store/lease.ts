import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { slices } from '../base/collections.ts';
import { LodeError } from '../base/errors.ts';
import { type DatasetKey, projectLabel } from './catalog.ts';
import { OPEN } from './facts.ts';
import { int, type Run, type Store } from './store.ts';

const LEASE_MS = 10_000;
const RENEW_MS = 2000;
const POLL_MS = 200;
const UNDO_PAGE = 200_000;
const UNDO_BATCH = 5000;

interface LeaseRow {
  taken: boolean;
  head: number;
  unpublished: boolean;
  digests: string | null;
}

/** The right to write one dataset. It lives in the database, so it holds among services, and outlasts no dead one. */
export class Lease {
  private readonly renewal: NodeJS.Timeout;

  /** Waits for the lease, and undoes whatever an earlier writer left beyond the head. */
  static async take(store: Store, dataset: DatasetKey, signal?: AbortSignal): Promise<Lease> {
    const holder = randomUUID();
    for (;;) {
      const [row] = await store.write((run) =>
        run<LeaseRow>('write/take-lease', { scope: dataset.scope, holder, leaseMs: int(LEASE_MS) }),
      );
      if (!row)
        throw new LodeError('NOT_INDEXED', `The dataset ${dataset.name} of ${dataset.project} was removed meanwhile.`);
      if (row.taken) {
        const lease = new Lease(store, dataset, holder, row.head, new Map(JSON.parse(row.digests ?? '[]')));
        try {
          if (row.unpublished) await lease.undoBeyond(row.head);
          return lease;
        } catch (error) {
          await lease.release();
          throw error;
        }
      }
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  private constructor(
    readonly store: Store,
    readonly dataset: DatasetKey,
    private readonly holder: string,
    readonly head: number,
    /** The digest of each file's graph at the head. */
    readonly digests: ReadonlyMap<string, string>,
  ) {
    // A failed renewal needs no handling here: the next write finds the lease gone.
    this.renewal = setInterval(() => void this.write(null, async () => {}).catch(() => {}), RENEW_MS).unref();
  }

  /** Runs a transaction that commits only while the lease is held. `unpublished` is what is true of the dataset after it. */
  write<T>(unpublished: boolean | null, work: (run: Run) => Promise<T>): Promise<T> {
    const { scope } = this.dataset;
    return this.store.write(async (run) => {
      const result = await work((name, parameters) => run(name, { scope, ...parameters }));
      const held = await run('write/hold-lease', { scope, holder: this.holder, leaseMs: int(LEASE_MS), unpublished });
      if (held.length === 0)
        throw new LodeError('REFUSED', 'Another writer took this dataset over, so this run was dropped. Try again.');
      return result;
    });
  }

  /** Deletes the dataset in batches. If that is interrupted, the next writer or removal finishes it. */
  async removeDataset(): Promise<void> {
    await this.write(true, (run) => run('write/unpublish'));
    await this.undoBeyond(0);
    await this.store.write((run) => run('write/drop-dataset', { scope: this.dataset.scope, holder: this.holder }));
  }

  async release(): Promise<void> {
    clearInterval(this.renewal);
    // With the database out of reach, the lease runs out by itself.
    await this.store
      .write((run) => run('write/release-lease', { scope: this.dataset.scope, holder: this.holder }))
      .catch(() => {});
  }

  private async undoBeyond(head: number): Promise<void> {
    const where = { scope: this.dataset.scope, label: projectLabel(this.dataset), head: int(head) };
    for (let found = UNDO_PAGE; found === UNDO_PAGE; ) {
      const page = await this.store.read<{ element: string }>('write/find-unpublished', {
        ...where,
        limit: int(UNDO_PAGE),
      });
      for (const slice of slices(page, UNDO_BATCH)) {
        const nodes = slice.map(({ element }) => element);
        await this.write(true, (run) => run('write/undo', { ...where, nodes, open: int(OPEN) }));
      }
      found = page.length;
    }
    await this.write(false, async () => {});
  }
}
