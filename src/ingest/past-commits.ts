import path from 'node:path';
import { LodeError } from '../core/errors.ts';
import { lodeHome } from '../core/host/home.ts';
import { removeWorkFolder } from '../extract/indexers/work-folder.ts';
import { type DatasetKey, findSnapshot } from '../store/catalog.ts';
import type { Lease } from '../store/lease.ts';
import { SourceMonitor } from '../workspace/files/changes.ts';
import { gitState } from '../workspace/git/git.ts';
import { lastCommits, PastCheckout, type PastCommit } from '../workspace/git/past.ts';
import type { FolderSource } from './source-reader.ts';

const MAX_HISTORY = 10_000;

/** The last commits of a folder, oldest first. */
export function historyCommits(root: string, count: number): Promise<PastCommit[]> {
  if (!Number.isInteger(count) || count < 1 || count > MAX_HISTORY)
    throw new LodeError('BAD_INPUT', `--history takes 1 to ${MAX_HISTORY} commits, and not ${count}.`);
  return lastCommits(root, count);
}

/** Those of the commits that a dataset has yet to get: all if it is new, or the rest after an interrupted run. */
export async function commitsToCome(
  { datasetState: { newest }, store, dataset }: Lease,
  commits: PastCommit[],
): Promise<PastCommit[]> {
  if (!newest) return commits;
  const last = commits.findLastIndex(({ id }) => newest.cleanCommits.includes(id));
  const hasBegun =
    newest.origin === 'history' &&
    (await findSnapshot(store, dataset, { commit: (commits[0] as PastCommit).id, oldest: true }));
  if (hasBegun && last >= 0) return commits.slice(last + 1);
  throw new LodeError(
    'REFUSED',
    `--history fills a new dataset, and ${dataset.name} has snapshots. Name another with --dataset, or remove it first.`,
  );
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
