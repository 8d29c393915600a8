import { slices } from '../core/collections.ts';
import type { NodeId } from '../core/graph/ids.ts';
import type { Identity } from '../core/graph/model.ts';
import { type Alteration, FOREVER, type Kept, type Memo, type Observation, titleOf } from '../core/records/memory.ts';
import { type DatasetKey, scopesOf } from './catalog.ts';
import type { JournalCounts } from './journal.ts';
import { packed, unpacked } from './properties.ts';
import { int, type Parameters, type Store } from './store.ts';

const NESTED = ['about', 'runs', 'links'];
const LINK_BATCH = 5000;

/** Whose memos they are, and of which kind. */
export interface Drawer {
  project: string;
  scope?: string;
  kind: Memo['kind'];
}

/** What is to hold from a time on. Without a memo, nothing does. */
export interface Revised<Of extends Memo> {
  id: string;
  memo?: Of;
  since: number;
}

export function keyOf({ project, scope, kind }: Drawer, id: string): string {
  return JSON.stringify([project, scope ?? null, kind, id]);
}

/** A worktree shares its base's commits. */
export function commitsOf({ project, scope, base }: DatasetKey): Drawer {
  return { project, scope: base?.scope ?? scope, kind: 'Commit' };
}

/** The memos that have changed since `known`, or all of them if the epoch has. */
export async function readChanges(
  store: Store,
  project: string,
  known: Pick<JournalCounts, 'epoch' | 'changes'>,
): Promise<typeof known & { memos: Kept[] }> {
  const parameters = { project, epoch: known.epoch, known: int(known.changes) };
  const [row] = await store.write((run) =>
    run<typeof known & { memos: Parameters[] }>('knowledge/memory/changes', parameters),
  );
  const { epoch, changes, memos } = row as NonNullable<typeof row>;
  return { epoch, changes, memos: memos.map((memo) => unpacked(memo, NESTED)) };
}

/**
 * Gives memos new versions. `revise` sees those of `ids` that hold, under the project's lock, so of two writers the
 * second builds on the first. A version never starts before the one that it follows has ended.
 */
export function reviseMemos<Of extends Memo>(
  store: Store,
  drawer: Drawer,
  ids: readonly string[],
  revise: (held: ReadonlyMap<string, Kept<Of>>, now: number) => Revised<Of>[],
): Promise<Revised<Of>[]> {
  const { project, scope = null } = drawer;
  store.checkSpace();
  return store.write(async (run) => {
    const keys = ids.map((id) => keyOf(drawer, id));
    const [row] = await run<{ now: number; memos: Parameters[] }>('knowledge/memory/latest', { project, scope, keys });
    if (!row) return [];
    const latest = new Map(row.memos.map((memo) => [memo.id as string, unpacked<Kept<Of>>(memo, NESTED)]));
    const revised = revise(new Map([...latest].filter(([, { until }]) => until === FOREVER)), row.now);
    const [ended, added]: [unknown[], Parameters[]] = [[], []];
    for (const { id, memo, since: wanted } of revised) {
      const [key, last] = [keyOf(drawer, id), latest.get(id)];
      const isHeld = last?.until === FOREVER;
      const since = Math.max(Math.min(wanted, row.now), !last ? 0 : isHeld ? last.since + 1 : last.until);
      if (isHeld) ended.push([key, int(last.since), int(since)]);
      // Neo4j Browser takes `name` for a node's caption.
      if (memo)
        added.push(packed({ ...memo, name: titleOf(memo), key, scope: drawer.scope, since, until: FOREVER }, NESTED));
    }
    if (revised.length > 0) await run('knowledge/memory/put', { project, ended, added });
    return revised;
  });
}

export async function eraseMemo(store: Store, drawer: Drawer, id: string): Promise<void> {
  await store.write((run) => run('knowledge/memory/erase', { project: drawer.project, key: keyOf(drawer, id) }));
}

export async function linkObservations(store: Store, dataset: DatasetKey, all: readonly Observation[]): Promise<void> {
  const drawer: Drawer = { project: dataset.project, kind: 'Observation' };
  const rows = all.flatMap(({ id, about }) =>
    about.length > 0 ? [[keyOf(drawer, id), about.map(({ id }) => id)]] : [],
  );
  if (rows.length > 0)
    await store.write((run) => run('knowledge/memory/link-about', { rows, scopes: scopesOf(dataset) }));
}

/** Those of the commits that are not yet linked to a dataset's symbols, in their order. */
export async function listUnlinked(store: Store, dataset: DatasetKey, ids: readonly string[]): Promise<string[]> {
  const keys = ids.map((id) => keyOf(commitsOf(dataset), id));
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
  const keyed = [...commits].map(([id, links]) => [keyOf(commitsOf(dataset), id), links] as const);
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
  const parameters = { key: keyOf(commitsOf(dataset), commit), scopes: scopesOf(dataset) };
  return (await store.read<{ found: [] }>('knowledge/memory/changed-by', parameters))[0]?.found ?? [];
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
  vectors: readonly (readonly [key: string, memo: string, Float32Array])[],
): Promise<void> {
  const rows = vectors.map(([key, memo, values]) => [key, memo, new Int8Array(values.slice().buffer)]);
  await store.write((run) => run('knowledge/memory/set-vectors', { project, rows }));
}
