import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import type { Checkpoint, Session } from '../../core/records/session.ts';
import { hashOf } from '../../workspace/files/changes.ts';
import { filesChanged } from '../../workspace/git/compare.ts';
import { fromFolder, git, gitState } from '../../workspace/git/git.ts';
import { saveFiles, UNIGNORED } from '../../workspace/git/saved-files.ts';
import { gitFolderOf } from '../../workspace/git/worktree.ts';

/** How the files of a folder on this machine stand. Only `revert` writes anything to the repository. */
export async function takeCheckpoint(root: string, { id, plan }: Session): Promise<Omit<Checkpoint, 'snapshot'>> {
  if (!gitFolderOf(root) && plan === 'review') return {};
  // Of two moves that race, each saves its own.
  const ref = plan === 'revert' ? refOf(id, `checkpoint-${randomBytes(3).toString('hex')}`) : undefined;
  const [{ commit, changed }] = await Promise.all([
    gitState(root),
    ref && saveFiles(root, ref, `The checkpoint of session ${id}`),
  ]);
  return { commit, dirty: fromFolder(root, changed).map((file) => [file, hashOf(path.join(root, file))]), ref };
}

/** For a checkpoint that no move took. */
export async function dropCheckpoint(root: string, { ref }: Omit<Checkpoint, 'snapshot'>): Promise<void> {
  if (ref) await git(root, 'update-ref', '-d', ref);
}

/** Every unignored file that differs from the checkpoint's, code or not, whether or not it was committed since. */
export async function changedSince(root: string, { commit, dirty }: Checkpoint): Promise<string[]> {
  const state = await gitState(root);
  const differing =
    state.commit === commit
      ? fromFolder(root, state.changed)
      : commit
        ? await filesChanged(root, commit)
        : (await git(root, ...UNIGNORED))?.split('\0').slice(0, -1);
  if (!differing) throw new LodeError('NOT_FOUND', `git no longer knows ${commit}, the checkpoint's commit.`);
  const hashes = new Map(dirty);
  return [...new Set([...differing, ...hashes.keys()])]
    .filter(
      (file) => !file.startsWith('../') && (!hashes.has(file) || hashes.get(file) !== hashOf(path.join(root, file))),
    )
    .sort();
}

export function refOf(session: string, name: string): string {
  return `refs/lodegraph/${session}/${name}`;
}
