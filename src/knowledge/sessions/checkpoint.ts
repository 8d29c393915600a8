import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import type { Checkpoint, Session } from '../../core/records/session.ts';
import { removedFile } from '../../store/notebook/removed.ts';
import { hashOf } from '../../workspace/files/changes.ts';
import { filesChanged } from '../../workspace/git/compare.ts';
import { fromFolder, git, gitOrRefuse, gitState, isInRepository } from '../../workspace/git/git.ts';
import { pipe } from '../../workspace/git/pipe.ts';
import { saveCheckpoint, UNIGNORED } from '../../workspace/git/saved-files.ts';
import { gitFolderOf } from '../../workspace/git/worktree.ts';

const REFS = 'refs/lodegraph';

/** How the files of a folder on this machine stand. Only `revert` writes anything to the repository. */
export async function takeCheckpoint(root: string, { id, plan }: Session): Promise<Omit<Checkpoint, 'snapshot'>> {
  if (!gitFolderOf(root) && plan === 'review') return {};
  // Of two moves that race, each saves its own.
  const ref = plan === 'revert' ? refOf(id, `checkpoint-${randomBytes(3).toString('hex')}`) : undefined;
  const [{ commit, changed }] = await Promise.all([
    gitState(root),
    ref && saveCheckpoint(root, ref, `The checkpoint of session ${id}`),
  ]);
  return { commit, dirty: fromFolder(root, changed).map((file) => [file, hashOf(path.join(root, file))]), ref };
}

/** For a checkpoint that no move took. */
export async function dropCheckpoint(root: string, { ref }: Omit<Checkpoint, 'snapshot'>): Promise<void> {
  if (ref) await gitOrRefuse(root, 'update-ref', '-d', ref);
}

/**
 * Deletes the refs under which sessions have saved files, in the repositories of these folders. They may be the
 * only copy of reverted work, so what no commit has of them first goes into a git bundle.
 */
export async function dropSavedFiles(roots: readonly string[], sessions: readonly Session[]): Promise<void> {
  const ids = new Set(sessions.filter(({ plan }) => plan === 'revert').map(({ id }) => id));
  for (const root of new Set(ids.size > 0 ? roots : [])) {
    if (!isInRepository(root)) continue;
    const refs = `${await pipe(root, ['for-each-ref', '--format=%(refname)', REFS])}`.split('\n');
    const own = refs.filter((ref) => ids.has(ref.split('/')[2] as string));
    if (own.length === 0) continue;
    const bundle = removedFile((sessions[0] as Session).project, 'bundle');
    await pipe(
      root,
      ['bundle', 'create', '--quiet', bundle, '--stdin', '--not', '--branches', '--remotes'],
      [`${own.join('\n')}\n`],
    );
    await pipe(root, ['update-ref', '--stdin'], [own.map((ref) => `delete ${ref}\n`).join('')]);
  }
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
  return `${REFS}/${session}/${name}`;
}
