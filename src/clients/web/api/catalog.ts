import {
  CatalogDocument,
  type CatalogQuery,
  CurrentSnapshotDocument,
  type CurrentSnapshotQuery,
  SnapshotsDocument,
  type SnapshotsQuery,
} from '../generated/operations.ts';
import { type Answer, useAnswer } from './use-answer.ts';

const POLL_MS = 2000;
const FRESHNESS_MS = 10_000;

export type Project = CatalogQuery['projects'][number];
export type Dataset = Project['datasets'][number];

/** What the service holds and is working on. Asking it over and over is how the views learn of a new snapshot. */
export function useCatalog(): Answer<CatalogQuery> {
  return useAnswer(CatalogDocument, {}, { pollMs: POLL_MS });
}

/** The snapshots of the dataset in scope, oldest first. Pruning leaves holes among their numbers. */
export function useSnapshots(): Answer<SnapshotsQuery> {
  return useAnswer(SnapshotsDocument, {}, { scope: { at: null } });
}

/** The snapshot in scope, and how it compares with its source. */
export function useCurrentSnapshot(): Answer<CurrentSnapshotQuery> {
  return useAnswer(CurrentSnapshotDocument, {}, { pollMs: FRESHNESS_MS });
}
