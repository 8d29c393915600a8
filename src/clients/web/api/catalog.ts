import {
  CatalogDocument,
  type CatalogQuery,
  CurrentSnapshotDocument,
  type CurrentSnapshotQuery,
  SnapshotsDocument,
  type SnapshotsQuery,
} from '../generated/operations.ts';
import { type Answer, useAnswer, useScope } from './use-answer.ts';

const POLL_MS = 2000;
const FRESHNESS_MS = 10_000;

export type Project = CatalogQuery['projects'][number];
export type Dataset = Project['datasets'][number];

/** What the service holds and is working on. Asking it over and over is how the views learn of any change. */
export function useCatalog(): Answer<CatalogQuery> {
  return useAnswer(CatalogDocument, {}, { pollMs: POLL_MS });
}

/** The dataset that the snapshot in scope is of. For a worktree that can be its base, whose snapshots have numbers of their own. */
export function useAnsweringDataset(): Dataset | undefined {
  const { dataset, datasets } = useScope();
  const answering = useCurrentSnapshot().data?.meta.dataset ?? dataset;
  return datasets.find(({ name }) => name === answering);
}

/** The snapshots of that dataset, oldest first. Pruning leaves holes among their numbers. */
export function useSnapshots(): Answer<SnapshotsQuery> {
  const dataset = useAnsweringDataset()?.name;
  return useAnswer(SnapshotsDocument, dataset ? {} : null, { scope: { dataset, at: null } });
}

/** The values of an address that name a snapshot. */
export type Moment = { dataset?: string; at: number | null };

/** Names a snapshot, by default of the answering dataset. To go to the newest is to follow the newest. */
export function useMomentOf(): (snapshot: number, dataset?: string) => Moment {
  const { datasets } = useScope();
  const answering = useAnsweringDataset()?.name;
  return (snapshot, dataset = answering) => ({
    dataset,
    at: snapshot === datasets.find(({ name }) => name === dataset)?.head?.snapshot ? null : snapshot,
  });
}

/** The snapshot in scope, and how it compares with its source. */
export function useCurrentSnapshot(): Answer<CurrentSnapshotQuery> {
  return useAnswer(CurrentSnapshotDocument, {}, { pollMs: FRESHNESS_MS });
}
