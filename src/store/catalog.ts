import { LodeError } from '../base/errors.ts';
import type { Gap } from '../graph/gaps.ts';
import type { Claim } from '../scope/scope.ts';
import type { Store } from './store.ts';

/** Names a dataset in the store. `scope` is the short key that each of its facts carries. */
export interface DatasetKey {
  project: string;
  name: string;
  scope: string;
}

export interface Dataset extends DatasetKey {
  root: string;
  /** The index file and calls data that it was read from, if it was not extracted from the root. */
  file: string | null;
  calls: string | null;
  sourceKey: string;
  /** When the head was last compared with its source, in milliseconds. */
  checkedAt: number | null;
  /** Null until a first snapshot is published. */
  head: Snapshot | null;
}

export interface SnapshotContents {
  commit: string | null;
  branch: string | null;
  /** Whether the indexed files differed from the commit's. */
  dirty: boolean;
  origin: string;
  files: number;
  nodes: number;
  edges: number;
  gaps: Gap[];
  /** The folder of each named package. */
  packages: Record<string, string>;
}

export interface Snapshot extends SnapshotContents {
  number: number;
  time: number;
  /** How many facts it added, and how many of its predecessor's it ended. */
  written: number;
  closed: number;
}

export type SnapshotRow = Omit<Snapshot, 'gaps' | 'packages'> & { gaps: string; packages: string };

/** Finds or creates the dataset that a claim names, unless another source holds its name. */
export async function claimDataset(store: Store, claim: Claim): Promise<DatasetKey> {
  const { project, dataset } = claim;
  const [row] = await store.write((run) => run<{ scope: string; sourceKey: string }>('catalog/claim', { ...claim }));
  if (!row) throw new LodeError('PROJECT_TAKEN', `The project id ${project} belongs to another path.`);
  if (row.sourceKey !== claim.sourceKey && !claim.takeOver) {
    throw new LodeError('DATASET_TAKEN', `The dataset ${dataset} of ${project} belongs to another folder or machine.`);
  }
  return { project, name: dataset, scope: row.scope };
}

export async function listDatasets(store: Store, project?: string): Promise<Dataset[]> {
  const rows = await store.read<{ dataset: Omit<Dataset, 'head'>; head: SnapshotRow | null }>('catalog/datasets', {
    project: project ?? null,
  });
  return rows.map(({ dataset, head }) => ({ ...dataset, head: head && snapshotOf(head) }));
}

export async function listSnapshots(store: Store, { scope }: DatasetKey): Promise<Snapshot[]> {
  return (await store.read<{ snapshot: SnapshotRow }>('catalog/snapshots', { scope })).map(({ snapshot }) =>
    snapshotOf(snapshot),
  );
}

export async function findSnapshot(
  store: Store,
  { scope }: DatasetKey,
  by: { number?: number; time?: number; commit?: string },
): Promise<Snapshot | undefined> {
  const [row] = await store.read<{ snapshot: SnapshotRow }>('catalog/find-snapshot', {
    scope,
    number: null,
    time: null,
    commit: null,
    ...by,
  });
  return row && snapshotOf(row.snapshot);
}

/** The hash of each file that the head was made from. */
export async function readInputs(store: Store, { scope }: DatasetKey): Promise<Map<string, string>> {
  const [row] = await store.read<{ inputs: string | null }>('catalog/inputs', { scope });
  return new Map(JSON.parse(row?.inputs ?? '[]'));
}

export function snapshotOf(row: SnapshotRow): Snapshot {
  return {
    ...row,
    commit: row.commit ?? null,
    branch: row.branch ?? null,
    gaps: JSON.parse(row.gaps),
    packages: JSON.parse(row.packages),
  };
}

export function projectLabel({ project }: DatasetKey): string {
  return `Project:${project}`;
}

export function labelsOf(dataset: DatasetKey): string[] {
  return [projectLabel(dataset), `Dataset:${dataset.name}`];
}
