import path from 'node:path';
import { LodeError } from '../../core/errors.ts';
import { commitOf, git, submodulesAt, withoutFilters } from './git.ts';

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

/** The files of a repository that differ between a commit and another, or else the working tree, as paths from a folder in it. */
export async function filesChanged(root: string, from: string, to?: string): Promise<string[] | undefined> {
  const format = ['--name-only', '--no-relative', '--no-renames', '--ignore-submodules=dirty', '-z'];
  const lists = await Promise.all([
    git(root, ...(await withoutFilters(root)), 'diff', ...format, from, ...(to ? [to] : []), '--'),
    to ? '' : git(root, 'ls-files', '--others', '--exclude-standard', '--full-name', '-z'),
    git(root, 'rev-parse', '--show-prefix'),
  ]);
  if (lists.includes(undefined)) return undefined;
  const folder = `/${lists.pop()?.replace(/\n$/, '')}`;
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
