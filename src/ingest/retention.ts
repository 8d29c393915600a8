import type { Snapshot } from '../store/catalog.ts';
import type { SnapshotSeries } from '../store/snapshot-upkeep.ts';

export const DAY_MS = 86_400_000;

/**
 * The snapshots that thinning drops. All stay for a day. After that the last of each day stays, and of each commit the
 * clean one that `--at` finds. Days are UTC's, so that services in different places agree.
 */
export function thinned(series: SnapshotSeries, now: number): Snapshot[] {
  const lastOf = new Map<number | string, Snapshot>();
  for (const snapshot of series.snapshots) {
    lastOf.set(Math.floor(snapshot.time / DAY_MS), snapshot);
    for (const commit of snapshot.cleanCommits) lastOf.set(commit, snapshot);
  }
  for (const snapshot of series.snapshots) for (const commit of snapshot.exactCommits) lastOf.set(commit, snapshot);
  const kept = new Set(lastOf.values());
  return olderThan(series, now - DAY_MS).filter((snapshot) => !kept.has(snapshot));
}

/** The snapshots before a time, less the newest, the pinned, those in sessions' logs and the bases of overlays. */
export function olderThan({ snapshots, bases }: SnapshotSeries, before: number): Snapshot[] {
  return snapshots
    .slice(0, -1)
    .filter(({ number, time, pinned, referenced }) => time < before && !pinned && !referenced && !bases.has(number));
}
