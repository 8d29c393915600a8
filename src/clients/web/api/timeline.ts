import { META, type Meta, SNAPSHOT, type Snapshot } from './shapes.ts';
import { type Answer, useAnswer } from './use-answer.ts';

const FRESHNESS_MS = 10_000;

/** The snapshots of the dataset in scope, oldest first. Pruning leaves holes among their numbers. */
export function useSnapshots(): Answer<{ snapshots: { items: Snapshot[] } }> {
  return useAnswer(`{ snapshots(limit: 50000) { items { ${SNAPSHOT} } } }`, {}, { scope: { at: null } });
}

/** The snapshot in scope, and how it compares with its source. */
export function useMoment(): Answer<{ snapshot: Snapshot; meta: Meta }> {
  return useAnswer(`{ snapshot { ${SNAPSHOT} } ${META} }`, {}, { every: FRESHNESS_MS });
}
