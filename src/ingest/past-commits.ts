import path from 'node:path';
import { LodeError } from '../core/errors.ts';
import { lodeHome } from '../core/host/home.ts';
import { removeWorkFolder } from '../extract/indexers/work-folder.ts';
import type { DatasetKey, Snapshot } from '../store/catalog.ts';
import { SourceMonitor } from '../workspace/files/changes.ts';
import { gitState } from '../workspace/git/git.ts';
import { lastCommits, PastCheckout, type PastCommit } from '../workspace/git/past.ts';
import { historyDataset } from '../workspace/scope/scope.ts';
import type { FolderSource } from './source-reader.ts';

const MAX_HISTORY = 10_000;

/** The last commits of a folder, oldest first. */
export function historyCommits(root: string, count: number): Promise<PastCommit[]> {
  if (!Number.isInteger(count) || count < 1 || count > MAX_HISTORY)
    throw new LodeError('BAD_INPUT', `--history takes 1 to ${MAX_HISTORY} commits, and not ${count}.`);
  return lastCommits(root, count);
}

/** What a dataset has of the past. */
export type HeldCommits = Pick<Snapshot, 'origin' | 'cleanCommits'>[];

/**
 * Chooses the dataset that the commits go into, and those of them that it has yet to get. Snapshots can only be added
 * after the newest, so commits that are older than a dataset go into another beside it.
 */
export async function planHistory(
  dataset: string,
  commits: PastCommit[],
  snapshotsOf: (dataset: string) => Promise<HeldCommits>,
): Promise<{ dataset: string; commits: PastCommit[] }> {
  const indexed = new Set<string>();
  for (let range = 0; ; range++) {
    const name = range === 0 ? dataset : historyDataset(dataset, range);
    const snapshots = await snapshotsOf(name);
    const newest = snapshots.at(-1);
    if (!newest) return { dataset: name, commits };
    const own = new Set(snapshots.flatMap(({ cleanCommits }) => cleanCommits));
    for (const id of own) indexed.add(id);
    if (commits.every(({ id }) => indexed.has(id))) return { dataset, commits: [] };
    const last = commits.findLastIndex(({ id }) => newest.cleanCommits.includes(id));
    const goesOn = newest.origin === 'history' && last >= 0 && own.has((commits[0] as PastCommit).id);
    if (goesOn) return { dataset: name, commits: commits.slice(last + 1) };
  }
}

/** Gives the source of each commit in turn, from one scratch checkout. `done` hears of its folder's end. */
export async function* pastSources(
  root: string,
  { scope }: DatasetKey,
  commits: PastCommit[],
  done: (folder: string) => void,
): AsyncGenerator<FolderSource> {
  const { branch } = await gitState(root);
  // Named after the dataset, so that the run that goes on after a kill clears it away.
  const checkout = await PastCheckout.open(root, path.join(lodeHome(), 'past', scope));
  try {
    const monitor = new SourceMonitor(checkout.root, root);
    for (const commit of commits) {
      await checkout.show(commit);
      await monitor.read({ relist: true });
      // No snapshot is older than the one before it, so a commit dated in the future would date all that follow.
      yield {
        monitor,
        past: { git: { commit: commit.id, branch, changed: [] }, time: Math.min(commit.time, Date.now()) },
      };
    }
  } finally {
    done(checkout.root);
    await removeWorkFolder(checkout.root);
    await checkout.close();
  }
}
