import { slices } from '../core/collections.ts';
import type { Identity, NodeId } from '../core/graph/model.ts';
import {
  type Alteration,
  FOREVER,
  type MemoryRecord,
  type Observation,
  titleOf,
  type Versioned,
} from '../core/records/memory.ts';
import { type DatasetKey, scopesOf } from './catalog.ts';
import type { JournalCounts } from './journal.ts';
import { packed, unpacked } from './properties.ts';
import { int, type Parameters, type Store } from './store.ts';

const NESTED = ['about', 'runs', 'links'];
const LINK_BATCH = 5000;

/** Whose records they are, and of which kind. */
export interface RecordSet {
  project: string;
  scope?: string;
  kind: MemoryRecord['kind'];
}

/** What is to hold from a time on. Without a record, nothing does. */
export interface Revised<Of extends MemoryRecord> {
  id: string;
  record?: Of;
  since: number;
}

export function keyOf({ project, scope, kind }: RecordSet, id: string): string {
  return JSON.stringify([project, scope ?? null, kind, id]);
}

/** A worktree shares its base's commits. */
export function commitSetOf({ project, scope, base }: DatasetKey): RecordSet {
  return { project, scope: base?.scope ?? scope, kind: 'Commit' };
}

/** The records that have changed since `known`, or all of them if the epoch has. */
export async function readChanges(
  store: Store,
  project: string,
  known: Pick<JournalCounts, 'epoch' | 'changes'>,
): Promise<typeof known & { records: Versioned[] }> {
  const parameters = { project, epoch: known.epoch, known: int(known.changes) };
  const [row] = await store.write((run) =>
    run<typeof known & { records: Parameters[] }>('knowledge/memory/changes', parameters),
  );
  const { epoch, changes, records } = row as NonNullable<typeof row>;
  return { epoch, changes, records: records.map((record) => unpacked(record, NESTED)) };
}

/**
 * Gives records new versions. `revise` sees those of `ids` that hold, under the project's lock, so of two writers the
 * second builds on the first. A version never starts before the one that it follows has ended.
 */
export async function reviseRecords<Of extends MemoryRecord>(
  store: Store,
  set: RecordSet,
  ids: readonly string[],
  revise: (held: ReadonlyMap<string, Versioned<Of>>, now: number) => Revised<Of>[],
): Promise<Revised<Of>[]> {
  const { project, scope = null } = set;
  store.checkSpace();
  const stored = await store.write(async (run) => {
    const keys = ids.map((id) => keyOf(set, id));
    const [row] = await run<{ now: number; records: Parameters[] }>('knowledge/memory/latest', {
      project,
      scope,
      keys,
    });
    if (!row) return [];
    const latest = new Map(row.records.map((record) => [record.id as string, unpacked<Versioned<Of>>(record, NESTED)]));
    const revised = revise(new Map([...latest].filter(([, { until }]) => until === FOREVER)), row.now);
    const [ended, added]: [unknown[], Parameters[]] = [[], []];
    for (const { id, record, since: wanted } of revised) {
      const [key, last] = [keyOf(set, id), latest.get(id)];
      const isHeld = last?.until === FOREVER;
      const since = Math.max(Math.min(wanted, row.now), !last ? 0 : isHeld ? last.since + 1 : last.until);
      if (isHeld) ended.push([key, int(last.since), int(since)]);
      // Neo4j Browser takes `name` for a node's caption.
      if (record)
        added.push(packed({ ...record, name: titleOf(record), key, scope: set.scope, since, until: FOREVER }, NESTED));
    }
    if (revised.length > 0) await run('knowledge/memory/put', { project, ended, added });
    return revised;
  });
  // Also when nothing changed, as this may be the second try of a call that failed between the two.
  if (set.kind === 'Observation') await store.copies?.update(project);
  return stored;
}

export async function eraseRecord(store: Store, set: RecordSet, id: string): Promise<void> {
  const observations = set.kind === 'Observation' ? [id] : [];
  await store.write((run) =>
    run('knowledge/memory/erase', { project: set.project, key: keyOf(set, id), observations }),
  );
  if (observations.length > 0) await store.copies?.update(set.project);
}

export async function linkObservations(store: Store, dataset: DatasetKey, all: readonly Observation[]): Promise<void> {
  const set: RecordSet = { project: dataset.project, kind: 'Observation' };
  const rows = all.flatMap(({ id, about }) => (about.length > 0 ? [[keyOf(set, id), about.map(({ id }) => id)]] : []));
  if (rows.length > 0)
    await store.write((run) => run('knowledge/memory/link-about', { rows, scopes: scopesOf(dataset) }));
}

/** Those of the commits that are not yet linked to a dataset's symbols, in their order. */
export async function listUnlinked(store: Store, dataset: DatasetKey, ids: readonly string[]): Promise<string[]> {
  const keys = ids.map((id) => keyOf(commitSetOf(dataset), id));
  return (
    (await store.read<{ ids: string[] }>('knowledge/memory/unlinked', { keys, scopes: scopesOf(dataset) }))[0]?.ids ??
    []
  );
}

/** Stores all that these commits did to a dataset's symbols. */
export async function linkCommits(
  store: Store,
  dataset: DatasetKey,
  commits: ReadonlyMap<string, ReadonlyMap<NodeId, Alteration>>,
): Promise<void> {
  const keyed = [...commits].map(([id, links]) => [keyOf(commitSetOf(dataset), id), links] as const);
  const all = keyed.flatMap(([key, links]) => [...links].map((link) => [key, ...link]));
  store.checkSpace();
  for (const rows of slices(all, LINK_BATCH))
    await store.write((run) => run('knowledge/memory/link-commits', { rows, scopes: scopesOf(dataset) }));
  await store.write((run) =>
    run('knowledge/memory/set-linked', { keys: keyed.map(([key]) => key), scope: dataset.scope }),
  );
}

/** What each commit did to any of these symbols, by the commit's id. */
export async function readCommitsOf(
  store: Store,
  dataset: DatasetKey,
  ids: readonly NodeId[],
): Promise<Map<string, Alteration>> {
  const parameters = { ids, scopes: scopesOf(dataset) };
  return new Map(
    (await store.read<{ found: [string, Alteration][] }>('knowledge/memory/commits-of', parameters))[0]?.found,
  );
}

export async function readChangedBy(
  store: Store,
  dataset: DatasetKey,
  commit: string,
): Promise<(Identity & { change: Alteration })[]> {
  const parameters = { key: keyOf(commitSetOf(dataset), commit), scopes: scopesOf(dataset) };
  return (await store.read<{ found: [] }>('knowledge/memory/changed-by', parameters))[0]?.found ?? [];
}

/** What each of some commits did to declarations, by the commit's id. */
export async function readChangedByEach(
  store: Store,
  dataset: DatasetKey,
  commits: readonly string[],
): Promise<Map<string, [NodeId, Alteration][]>> {
  const parameters = { keys: commits.map((id) => keyOf(commitSetOf(dataset), id)), scopes: scopesOf(dataset) };
  const rows = await store.read<{ id: string; found: [] }>('knowledge/memory/changed-by-each', parameters);
  return new Map(rows.map(({ id, found }) => [id, found]));
}

/** What an upload said to be wrong with its tasks' file. */
export async function readTaskDoubts(store: Store, { scope }: DatasetKey): Promise<string[]> {
  return (await store.read<{ doubts: string[] | null }>('knowledge/memory/task-doubts', { scope }))[0]?.doubts ?? [];
}

export async function writeTaskDoubts(store: Store, { scope }: DatasetKey, doubts: readonly string[]): Promise<void> {
  await store.write((run) => run('knowledge/memory/set-task-doubts', { scope, doubts }));
}

export async function readVectors(
  store: Store,
  project: string,
  keys: readonly string[],
): Promise<[key: string, Float32Array][]> {
  const [row] = await store.read<{ found: [string, Int8Array][] }>('knowledge/memory/vectors', { project, keys });
  return row?.found.map(([key, bytes]) => [key, new Float32Array(Int8Array.from(bytes).buffer)]) ?? [];
}

export async function writeVectors(
  store: Store,
  project: string,
  vectors: readonly (readonly [key: string, record: string, Float32Array])[],
): Promise<void> {
  const rows = vectors.map(([key, record, values]) => [key, record, new Int8Array(values.slice().buffer)]);
  await store.write((run) => run('knowledge/memory/set-vectors', { project, rows }));
}
