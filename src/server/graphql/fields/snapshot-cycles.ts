import DataLoader from 'dataloader';
import type { GraphQLResolveInfo } from 'graphql';
import { LRUCache } from 'lru-cache';
import { remembered } from '../../../core/collections.ts';
import { countFileCycles } from '../../../query/cycles.ts';
import { type Dataset, listDatasets, listSnapshotNumbers, type Snapshot } from '../../../store/catalog.ts';
import { readFileDependencies } from '../../../store/timeline.ts';
import type { Operation } from '../operation.ts';

type Count = number | undefined;

/** A snapshot never changes, so neither does its count. */
const counts = new LRUCache<string, number>({ max: 10_000 });
const loaders = new WeakMap<Operation, DataLoader<Snapshot, Count>>();

/** `Snapshot.cycles`. The snapshot can be of any dataset, and those of one list share a read. */
export function countCycles(snapshot: Snapshot, operation: Operation, info: GraphQLResolveInfo): Promise<Count> {
  const loader = remembered(
    loaders,
    operation,
    () => new DataLoader((all: readonly Snapshot[]) => countAll(all, operation, info)),
  );
  return loader.load(snapshot);
}

async function countAll(
  snapshots: readonly Snapshot[],
  operation: Operation,
  info: GraphQLResolveInfo,
): Promise<Count[]> {
  const { store, limits } = operation.services;
  // A mutation has no time limit, and may have run for longer than a query's.
  const deadline = info.operation.operation === 'mutation' ? Date.now() + limits.timeMs : operation.deadline;
  const found = new Map<Snapshot, Count>();
  for (const dataset of await listDatasets(store)) {
    const own = snapshots.filter(({ scope }) => scope === dataset.scope);
    if (own.length === 0) continue;
    const folder = await confinement(dataset, operation, info);
    const keyOf = ({ scope, number, time }: Snapshot): string => JSON.stringify([scope, number, time, folder]);
    for (const snapshot of own) found.set(snapshot, counts.get(keyOf(snapshot)));
    const unknown = own.filter((snapshot) => found.get(snapshot) === undefined);
    const linksAt =
      unknown.length > 0 && (await readFileDependencies(store, dataset, Math.max(1, deadline - Date.now())));
    // A prune deletes a snapshot before its facts, so one that is still there was read whole.
    const kept = new Set(await listSnapshotNumbers(store, dataset, Infinity));
    for (const snapshot of own) {
      if (!kept.has(snapshot.number)) found.delete(snapshot);
      else if (linksAt && found.get(snapshot) === undefined) {
        const count = countFileCycles(linksAt(snapshot.number), folder);
        found.set(snapshot, count);
        counts.set(keyOf(snapshot), count);
      }
    }
  }
  return snapshots.map((snapshot) => found.get(snapshot));
}

/** The folder that the operation's session may read of a dataset. */
async function confinement(dataset: Dataset, operation: Operation, info: GraphQLResolveInfo): Promise<string> {
  const { session: id } = operation.choice(info);
  const session = id !== undefined && (await operation.sessionsOf(dataset.project)).find((each) => each.id === id);
  return (session && operation.services.sessionManager.confinement(session, dataset)) || '';
}
