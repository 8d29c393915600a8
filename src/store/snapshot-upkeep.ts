import { LodeError } from '../core/errors.ts';
import type { NewEvent } from '../core/records/events.ts';
import {
  checkExpected,
  type DatasetKey,
  noSuchSnapshot,
  projectLabel,
  removedMeanwhile,
  type Snapshot,
  type SnapshotRow,
  snapshotOf,
} from './catalog.ts';
import { appendEvents } from './journal.ts';
import type { Lease } from './lease.ts';
import type { RunStatement } from './statements.ts';
import { int, type Parameters, type Store } from './store.ts';

const MAX_REASON_LENGTH = 1000;
const SWEEP_BATCH = 5000;

interface Expecting {
  /** The head that the caller saw. With another, nothing is changed. */
  expect?: number | null;
}

/** A pinned snapshot is never pruned. Unpinning also frees one that a session's log names. */
export function pinSnapshot(
  store: Store,
  dataset: DatasetKey,
  number: number,
  { pinned, expect }: { pinned: boolean } & Expecting,
): Promise<Snapshot> {
  return markSnapshot(store, dataset, number, pinned ? { pinned } : { pinned, referenced: null }, expect);
}

/** Records why a snapshot is not to be trusted. It goes on answering. */
export async function invalidateSnapshot(
  store: Store,
  dataset: DatasetKey,
  number: number,
  { reason, expect, session }: { reason: string; session?: string | null } & Expecting,
): Promise<Snapshot> {
  const invalidated = reason.trim().toWellFormed();
  if (invalidated === '') throw new LodeError('BAD_INPUT', 'The reason must not be empty.');
  if ([...invalidated].length > MAX_REASON_LENGTH)
    throw new LodeError('BAD_INPUT', `The reason must have at most ${MAX_REASON_LENGTH} characters.`);
  store.snapshotFiles?.outdateProject(dataset.project);
  return markSnapshot(store, dataset, number, { invalidated }, expect, {
    type: 'ContextInvalidated',
    message: `Snapshot ${number} of ${dataset.name} was invalidated: ${invalidated}`,
    dataset: dataset.name,
    snapshot: number,
    session: session ?? undefined,
  });
}

/** A dataset's snapshots, oldest first, and the numbers of those that overlays lie over. */
export interface SnapshotSeries {
  snapshots: Snapshot[];
  bases: ReadonlySet<number>;
}

export function readSeries(store: Store, dataset: DatasetKey, { expect }: Expecting = {}): Promise<SnapshotSeries> {
  return store.write((run) => lockSeries(run, dataset, expect));
}

/**
 * Deletes the snapshots that `choose` picks, and leaves their facts to `sweep`. It chooses under the dataset's lock, so
 * a pin or a new overlay either comes first and is seen, or comes after and finds no snapshot.
 */
export function dropSnapshots(
  lease: Lease,
  choose: (series: SnapshotSeries) => Snapshot[],
  { expect }: Expecting = {},
): Promise<{ pruned: Snapshot[]; kept: number }> {
  return lease.write(null, async (run) => {
    const series = await lockSeries(run, lease.dataset, expect);
    const { snapshots } = series;
    const pruned = choose(series);
    const numbers = new Set(pruned.map(({ number }) => number));
    const ends = snapshots.flatMap(({ number }, at) => {
      const next = snapshots[at + 1];
      return next && numbers.has(next.number) && !numbers.has(number) ? [[int(number), int(next.time)]] : [];
    });
    if (numbers.size > 0) await run('ingest/upkeep/drop-snapshots', { numbers: [...numbers].map((n) => int(n)), ends });
    return { pruned, kept: snapshots.length - pruned.length };
  });
}

/** What was left undone in a dataset. */
export interface Leftovers {
  /** Snapshots were dropped, and their facts may remain. */
  unswept: boolean;
  /** Facts lie beyond the head. Taking the lease undoes them. */
  unpublished: boolean;
  halfRemoved: boolean;
  /** A writer is at work, so none of this need be left over. */
  isLeased: boolean;
  /** When its folder was first found gone. */
  goneSince: number | null;
}

export async function readLeftovers(store: Store, { scope }: DatasetKey): Promise<Leftovers | undefined> {
  return (await store.read<Leftovers>('ingest/upkeep/leftovers', { scope }))[0];
}

export async function setGoneSince(store: Store, { scope }: DatasetKey, time: number | null): Promise<void> {
  await store.write((run) => run('ingest/upkeep/set-gone', { scope, since: time === null ? null : int(time) }));
}

function markSnapshot(
  store: Store,
  dataset: DatasetKey,
  number: number,
  properties: Parameters,
  expect: Expecting['expect'],
  event?: NewEvent,
): Promise<Snapshot> {
  return store.write(async (run) => {
    const head = await lock(run, dataset, expect);
    const [row] = await run<{ snapshot: SnapshotRow }>('ingest/upkeep/mark-snapshot', {
      scope: dataset.scope,
      number,
      properties,
    });
    if (!row) throw noSuchSnapshot(number, head);
    if (event) await appendEvents(run, dataset.project, [event]);
    return snapshotOf(row.snapshot);
  });
}

async function lockSeries(
  run: RunStatement,
  dataset: DatasetKey,
  expect: Expecting['expect'],
): Promise<SnapshotSeries> {
  const { scope } = dataset;
  await lock(run, dataset, expect);
  const snapshots = await run<{ snapshot: SnapshotRow }>('store/catalog/snapshots', { scope });
  const bases = await run<{ number: number }>('ingest/upkeep/bases', { scope });
  return {
    snapshots: snapshots.map(({ snapshot }) => snapshotOf(snapshot)),
    bases: new Set(bases.map(({ number }) => number)),
  };
}

/** Returns the head, which cannot move until the transaction ends. */
async function lock(run: RunStatement, dataset: DatasetKey, expect: Expecting['expect']): Promise<number> {
  const [row] = await run<{ head: number }>('ingest/upkeep/lock', { scope: dataset.scope });
  if (!row) throw removedMeanwhile(dataset);
  checkExpected(dataset, row.head, expect);
  return row.head;
}

/**
 * Deletes the facts that dropped snapshots left behind, and counts them. What is dead follows from the surviving snapshots
 * alone, so a sweep that was interrupted just starts again. Edges go first, so that no node drags thousands into its batch.
 */
export async function sweep(lease: Lease, signal?: AbortSignal): Promise<number> {
  const { store, dataset, head } = lease;
  const { scope } = dataset;
  const [due] = await store.read<{ numbers: number[]; baseScope: string | null }>('ingest/upkeep/unswept', { scope });
  if (!due) return 0;

  const holes = due.numbers.flatMap((number, at) => {
    const previous = due.numbers[at - 1] ?? 0;
    return number > previous + 1 ? [[int(previous), int(number)]] : [];
  });
  const where = {
    scope,
    scopes: [scope, due.baseScope ?? scope],
    label: projectLabel(dataset),
    head: int(head),
    holes,
  };
  let deleted = 0;
  for (const facts of ['edges', 'nodes']) {
    for await (const rows of store.stream<{ element: string }>(
      `ingest/upkeep/find-dead-${facts}`,
      where,
      SWEEP_BATCH,
    )) {
      signal?.throwIfAborted();
      const elements = rows.map(({ element }) => element);
      const [row] = await lease.write(null, (run) =>
        run<{ deleted: number }>(`ingest/upkeep/delete-${facts}`, { elements }),
      );
      deleted += row?.deleted ?? 0;
    }
  }
  await lease.write(null, (run) => run('ingest/upkeep/finish-sweep'));
  store.upkeep.deletions++;
  return deleted;
}
