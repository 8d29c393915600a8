import { cpSync, existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { commitOf, git, gitOrRefuse, prefixOf, runGit, submodulesAt } from './git.ts';
import { failWithFetch } from './partial.ts';
import { gitFolderOf } from './worktree.ts';

export async function commitNamed(root: string, ref: string): Promise<string> {
  const commit = ref.includes('\0') ? undefined : await commitOf(root, ref);
  if (commit) return commit;
  throw new LodeError(
    'BAD_INPUT',
    (await commitOf(root, 'HEAD'))
      ? `git knows no commit called "${ref}". A clone for CI may have to fetch it first.`
      : `${root} is not in a git repository with commits. Compare with a snapshot's number or a time instead.`,
  );
}

/** Where two lines of commits part. */
export async function mergeBase(root: string, one: string, other: string): Promise<string> {
  const base = (await git(root, 'merge-base', '--end-of-options', one, other))?.trim();
  if (base) return base;
  throw new LodeError(
    'NOT_FOUND',
    `${one.slice(0, 12)} and ${other.slice(0, 12)} share no commit. If the clone is shallow, run: git fetch --unshallow`,
  );
}

/**
 * The files of a repository that differ between a commit and another, or else the working tree, as paths from a folder
 * in it. Undefined if it, or a submodule, lacks one of the commits.
 */
export async function filesChanged(root: string, from: string, to?: string): Promise<string[] | undefined> {
  const ends = to ? [from, to] : [from];
  if ((await Promise.all(ends.map((end) => commitOf(root, end)))).includes(undefined)) return undefined;
  const diff = [
    'diff',
    '--name-only',
    '--no-relative',
    '--no-renames',
    '--ignore-submodules=dirty',
    '-z',
    ...ends,
    '--',
  ];
  const lists = await Promise.all(
    to
      ? [runGit(root, diff)]
      : [
          onCopyOfIndex(root, diff),
          gitOrRefuse(root, 'ls-files', '--others', '--exclude-standard', '--full-name', '-z'),
        ],
  ).catch((error) => failWithFetch(root, error));
  const folder = `/${prefixOf(root)}`;
  const files = lists.join('').split('\0').slice(0, -1);
  const changed = new Set(files.map((file) => path.posix.relative(folder, `/${file}`)));
  const [before, after] = [await submodulesAt(root, from), to ? await submodulesAt(root, to) : undefined];
  for (const [submodule, recorded] of before) {
    const inner = await filesChanged(path.join(root, submodule), recorded, after?.get(submodule));
    if (!inner) return undefined;
    changed.delete(submodule);
    for (const file of inner) changed.add(`${submodule}/${file}`);
  }
  return [...changed];
}

/** `git diff` rewrites the index when a file was only touched, whatever `--no-optional-locks` says. */
async function onCopyOfIndex(root: string, args: string[]): Promise<string> {
  const index = path.join(gitFolderOf(root)?.path ?? root, 'index');
  const scratch = await mkdtemp(path.join(tmpdir(), 'lode-'));
  const copy = path.join(scratch, 'index');
  try {
    // Its time tells git which entries are too young to be trusted.
    if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true, dereference: true });
    // Even a copy must stay unwritten, as a split index keeps a part in the repository. git passes over one that is locked.
    await writeFile(`${copy}.lock`, '');
    return await runGit(root, args, { GIT_INDEX_FILE: copy });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
