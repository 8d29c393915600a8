import {
  CurrentSnapshotDocument,
  type CurrentSnapshotQuery,
  SnapshotsDocument,
  type SnapshotsQuery,
} from '../generated/operations.ts';
import { type Answer, useAnswer } from './use-answer.ts';

const FRESHNESS_MS = 10_000;

/** The snapshots of the dataset in scope, oldest first. Pruning leaves holes among their numbers. */
export function useSnapshots(): Answer<SnapshotsQuery> {
  return useAnswer(SnapshotsDocument, {}, { scope: { at: null } });
}

/** The snapshot in scope, and how it compares with its source. */
export function useMoment(): Answer<CurrentSnapshotQuery> {
  return useAnswer(CurrentSnapshotDocument, {}, { every: FRESHNESS_MS });
}
