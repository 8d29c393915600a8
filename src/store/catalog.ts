import { existsSync } from 'node:fs';
import { reaches } from '../core/caller.ts';
import { LodeError } from '../core/errors.ts';
import type { Gap } from '../core/graph/gaps.ts';
import type { Page, Paging } from '../core/page.ts';
import { type Claim, isHere, isHistoryOf, isUploaded } from '../workspace/scope/scope.ts';
import { int, type Parameters, type Store } from './store.ts';

/** Names a dataset in the store. `scope` is the short key that each of its facts carries. */
export interface DatasetKey {
  project: string;
  name: string;
  scope: string;
  /** What a worktree's facts lie over. */
  base?: Base | null;
}

/** A snapshot of another dataset of the project. It is kept for as long as an overlay names it. */
export interface Base {
  name: string;
  scope: string;
  snapshot: number;
}

export interface Dataset extends DatasetKey {
  root: string;
  /** The index file and calls data that it was read from, if it was not extracted from the root. */
  file: string | null;
  calls: string | null;
  /** For a clone or a crawl: where the root's files came from, how, and when in milliseconds. */
  address: string | null;
  fetchedBy: 'clone' | 'crawl' | null;
  fetchedAt: number | null;
  /** The text of its `.context/policies.json` when it was last indexed, for where the folder cannot be read. */
  policies: string | null;
  sourceKey: string;
  /** When the head was last compared with its source, in milliseconds. */
  checkedAt: number | null;
  /** The home whose service keeps it current, as `sourceKey` gives it. */
  watchedBy: string | null;
  /** Null until a first snapshot is published. */
  head: Snapshot | null;
}

export interface SnapshotContents {
  commit: string | null;
  branch: string | null;
  /** Whether the indexed code differed from the commit's. */
  dirty: boolean;
  /** The first files that differed from the commit's, code or not. Null if the upload that made it did not say. */
  dirtyFiles: string[] | null;
  /** git's name for the linked worktree that it was made in. */
  worktree: string | null;
  origin: string;
  files: number;
  nodes: number;
  edges: number;
  /** How many Markdown files it has. */
  documents: number;
  gaps: Gap[];
  /** The folder of each named package. */
  packages: Record<string, string>;
}

export interface Snapshot extends SnapshotContents {
  /** Its dataset's. */
  scope: string;
  number: number;
  time: number;
  /** How many facts it added, and how many of its predecessor's it ended. */
  written: number;
  closed: number;
  /** The commits whose files gave exactly this graph. */
  cleanCommits: string[];
  /** Those of them whose Markdown it has too. */
  exactCommits: string[];
  pinned: boolean;
  /** Whether a session's log names it. */
  referenced: boolean;
  /** The session that made it, and the state which that was in. */
  session: string | null;
  state: string | null;
  /** Why it is not to be trusted. */
  invalidated: string | null;
  /** When it stopped being the newest, if the snapshot that followed it has been pruned. */
  prunedAfter: number | null;
}

export type SnapshotRow = Omit<Snapshot, 'gaps' | 'packages'> & { gaps: string; packages: string };

/** Whether its source is the user's own folder on this machine, and no copy of something elsewhere. */
export function isLocal(dataset: Dataset): boolean {
  return !dataset.address && isHere(dataset);
}

/** Whether it is such a folder, and that is no longer there. */
export function isFolderGone(dataset: Dataset): boolean {
  return isLocal(dataset) && !existsSync(dataset.root);
}

/** Finds or creates the dataset that a claim names, unless another source holds its name. */
export async function claimDataset(store: Store, claim: Claim): Promise<DatasetKey> {
  const { project, dataset } = claim;
  const [row] = await store.write((run) =>
    run<{ scope: string; sourceKey: string }>('store/catalog/claim', { ...claim }),
  );
  if (!row) throw new LodeError('PROJECT_TAKEN', `The project id ${project} belongs to another path.`);
  if (row.sourceKey !== claim.sourceKey && !claim.takeOver) {
    throw new LodeError('DATASET_TAKEN', `The dataset ${dataset} of ${project} belongs to another folder or machine.`);
  }
  return { project, name: dataset, scope: row.scope };
}

/** Every read and write starts from here, so this is where a remote caller's view is narrowed. */
export async function listDatasets(store: Store, project?: string, name?: string): Promise<Dataset[]> {
  const rows = await readDatasets(store, {
    project: project ?? '',
    name: name ?? '',
    anyProject: typeof project !== 'string',
    anyName: typeof name !== 'string',
  });
  const datasets = rows
    .filter(({ dataset }) => dataset.scope && dataset.root && dataset.sourceKey && dataset.project && dataset.name)
    .map(({ dataset, head }) => ({ ...dataset, head: isWhole(head) ? snapshotOf(head) : null }));
  const { remote } = store;
  if (!remote) return datasets;
  return datasets
    .filter((dataset) => reaches(remote, dataset.project))
    .map((dataset) => ({ ...dataset, sourceKey: isUploaded(dataset) ? dataset.sourceKey : '' }));
}

/** The datasets that hold commits from before a dataset, or before its base, was first indexed. */
export async function listHistories(store: Store, { project, name, base }: DatasetKey): Promise<Dataset[]> {
  return (await listDatasets(store, project)).filter(
    (each) => each.head && (isHistoryOf(each.name, name) || (base && isHistoryOf(each.name, base.name))),
  );
}

interface DatasetRow {
  dataset: Omit<Dataset, 'head'>;
  head: SnapshotRow | null;
  number: number;
  isLeased: boolean;
}

/**
 * A read takes no lock, and Neo4j applies a commit piece by piece, so a head can show before its snapshot and its index
 * entries do. A new head whose writer may still be committing therefore counts only once that writer's lock is free.
 */
async function readDatasets(store: Store, parameters: Parameters): Promise<DatasetRow[]> {
  const { wholeHeads } = store;
  const lock = (scope: string): Promise<{ head: number }[]> =>
    store.read('ingest/upkeep/lock', { scope }, { fromLeader: true });
  for (;;) {
    const rows = await store.read<DatasetRow>('store/catalog/datasets', parameters, { fromLeader: true });
    const arriving = rows.filter(
      ({ dataset: { scope }, head, number, isLeased }) =>
        scope && number > 0 && wholeHeads.get(scope) !== number && (isLeased || !isWhole(head)),
    );
    if (arriving.length === 0) return rows;
    for (const { dataset, number } of arriving)
      wholeHeads.set(dataset.scope, (await lock(dataset.scope))[0]?.head ?? number);
  }
}

/** A read takes no lock, so a node that is deleted under it comes without some or all of its properties. */
function isWhole(row: SnapshotRow | null | undefined): row is SnapshotRow {
  return row?.number !== undefined && row.gaps !== undefined && row.packages !== undefined;
}

/** Bounds on snapshots' numbers and on their times. All are inclusive. */
export interface SnapshotRange {
  first?: number;
  last?: number;
  since?: number;
  until?: number;
  /** Keeps those that a session made, and the `named` ones. */
  session?: string;
  named?: number[];
}

export async function listSnapshots(store: Store, { scope }: DatasetKey): Promise<Snapshot[]> {
  const rows = await store.read<{ snapshot: SnapshotRow }>('store/catalog/snapshots', { scope });
  return rows
    .map(({ snapshot }) => snapshot)
    .filter(isWhole)
    .map(snapshotOf);
}

/** Those up to `last` that have not been pruned, in order. */
export async function listSnapshotNumbers(store: Store, { scope }: DatasetKey, last: number): Promise<number[]> {
  const [row] = await store.read<{ versions: [number][] }>('query/read/versions', { scope, last });
  return row?.versions.map(([number]) => number) ?? [];
}

export async function pageSnapshots(
  store: Store,
  { scope }: DatasetKey,
  { first = 1, last = Infinity, since = -Infinity, until = Infinity, session, named = [] }: SnapshotRange,
  { limit, offset }: Paging,
): Promise<Page<Snapshot>> {
  const parameters = {
    scope,
    first,
    last,
    since,
    until,
    session: session ?? null,
    named,
    start: offset,
    end: Math.min(offset + limit, 2 ** 31 - 1),
  };
  const [row] = await store.read<{ total: number; snapshots: SnapshotRow[] }>(
    'store/catalog/snapshot-page',
    parameters,
  );
  const { total = 0, snapshots = [] } = row ?? {};
  return { total, truncated: offset + limit < total, items: snapshots.filter(isWhole).map(snapshotOf) };
}

export async function findSnapshot(
  store: Store,
  { scope }: DatasetKey,
  by: { number: number } | { time: number } | { commit: string; oldest: boolean },
): Promise<Snapshot | undefined> {
  const name = 'number' in by ? 'find-snapshot' : 'time' in by ? 'snapshot-at-time' : 'snapshot-of-commit';
  const [row] = await store.read<{ snapshot: SnapshotRow }>(`store/catalog/${name}`, { scope, ...by });
  return isWhole(row?.snapshot) ? snapshotOf(row.snapshot) : undefined;
}

/**
 * A snapshot's pin and invalidation as they are now, or nothing if it is gone. A prune deletes the snapshot before its
 * facts, so one that is still there after a read was whole throughout.
 */
export async function readMarks(
  store: Store,
  { scope }: DatasetKey,
  { number, time }: Snapshot,
): Promise<Pick<Snapshot, 'pinned' | 'invalidated'> | undefined> {
  const [row] = await store.read<Snapshot>('store/catalog/snapshot-marks', { scope, number, time });
  return row;
}

/** The hash of each file that the head was made from. */
export async function readInputs(store: Store, { scope }: DatasetKey): Promise<Map<string, string>> {
  const [row] = await store.read<{ inputs: string | null }>('store/catalog/inputs', { scope, withDigests: false });
  return new Map(JSON.parse(row?.inputs ?? '[]'));
}

/** Those, and the digest of each file's graph. */
export async function readHashes(
  store: Store,
  { scope }: DatasetKey,
): Promise<Record<'inputs' | 'digests', [string, string][]>> {
  const [row] = await store.read<Record<string, string | null>>('store/catalog/inputs', { scope, withDigests: true });
  return { inputs: JSON.parse(row?.inputs ?? '[]'), digests: JSON.parse(row?.digests ?? '[]') };
}

export function snapshotOf(row: SnapshotRow): Snapshot {
  return {
    ...row,
    commit: row.commit ?? null,
    branch: row.branch ?? null,
    dirtyFiles: row.dirtyFiles ?? null,
    worktree: row.worktree ?? null,
    pinned: row.pinned ?? false,
    referenced: row.referenced ?? false,
    session: row.session ?? null,
    state: row.state ?? null,
    invalidated: row.invalidated ?? null,
    prunedAfter: row.prunedAfter ?? null,
    gaps: JSON.parse(row.gaps),
    packages: JSON.parse(row.packages),
  };
}

/** The parameters of `visible(x)`. An overlay's snapshot 0 is its base. */
export function visibility(dataset: DatasetKey, snapshot: number): Parameters {
  const { scope, base } = dataset;
  const own = { scope, snapshot: int(snapshot) };
  return base
    ? { ...own, baseScope: base.scope, baseSnapshot: int(base.snapshot), hiddenKey: hiddenKey(dataset) }
    : own;
}

/** One snapshot of a dataset's own facts. */
export interface Layer {
  dataset: DatasetKey;
  at: number;
}

/** What a snapshot is made of: its own facts and, in an overlay, its base's. */
export function layersOf(dataset: DatasetKey, at: number): Layer[] {
  const { project, base } = dataset;
  const under = base ? [{ dataset: { project, name: base.name, scope: base.scope }, at: base.snapshot }] : [];
  return [{ dataset, at }, ...under];
}

/** The scopes whose facts a dataset's snapshots can hold. */
export function scopesOf({ scope, base }: DatasetKey): string[] {
  return base ? [scope, base.scope] : [scope];
}

/** The property that holds, on a fact of the base, the overlay's first snapshot without it. */
export function hiddenKey({ scope }: DatasetKey): string {
  return `hiddenIn_${scope}`;
}

/** Refuses a write whose author saw another head than `head`. */
export function checkExpected({ name }: DatasetKey, head: number, expected: number | null | undefined): void {
  if (typeof expected !== 'number' || expected === head) return;
  const message = `The newest snapshot of ${name} is ${head}, and not ${expected}, so nothing was changed.`;
  throw new LodeError('CONFLICT', message, { expected, head });
}

export function noSuchSnapshot(number: number, head: number): LodeError {
  const wasPruned = number >= 1 && number < head;
  return notAmongSnapshots(wasPruned ? `Snapshot ${number} was pruned` : `There is no snapshot ${number}`, head);
}

export function notAmongSnapshots(problem: string, head: number): LodeError {
  return new LodeError('NOT_FOUND', `${problem}. The newest is ${head}; \`lode snapshots\` lists them.`);
}

export function removedMeanwhile({ project, name }: DatasetKey): LodeError {
  return new LodeError('NOT_INDEXED', `The dataset ${name} of ${project} was removed meanwhile.`);
}

export function projectLabel({ project }: DatasetKey): string {
  return `Project:${project}`;
}

export function labelsOf(dataset: DatasetKey): string[] {
  return [projectLabel(dataset), `Dataset:${dataset.name}`];
}
